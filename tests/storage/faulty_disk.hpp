#pragma once

#include "tests/storage/disk_image.hpp"

#include <functional>
#include <memory>

namespace rocksdb {
class Env;
}

namespace cairn::test {

/// A file system to put under one store. It knows what has been synced, and fails on demand.
class FaultyDisk {
 public:
  enum class Fault : std::uint8_t {
    none,
    full,         ///< Files cannot grow. The write that meets this gets half its bytes out.
    failed_sync,  ///< Syncs of files report an I/O error.
  };

  /// What the folder holds now counts as synced.
  explicit FaultyDisk(const std::filesystem::path& folder);
  ~FaultyDisk();

  [[nodiscard]] rocksdb::Env* env() const { return env_.get(); }

  /// How many changes and syncs have been asked of it.
  [[nodiscard]] std::size_t steps() const;
  /// Calls `action` once that many further steps have passed, while no file can change.
  void after(std::size_t steps, std::function<void()> action);
  /// Likewise before every step.
  void before_each_step(std::function<void()> observer);
  void set_fault(Fault fault);
  /// Lets `after` operations pass, and fails the next `count`. Opening a file to read counts too.
  void refuse(std::size_t after, std::size_t count);
  /// Returns whether any was failed.
  bool stop_refusing();

  /// What a power cut might leave now. Each file's unsynced tail is dropped, kept, cut short or
  /// garbled, and each folder loses some of its latest unsynced changes of names.
  [[nodiscard]] DiskImage after_power_cut(std::uint64_t seed) const;

 private:
  class Files;
  std::shared_ptr<Files> files_;
  std::unique_ptr<rocksdb::Env> env_;
};

}  // namespace cairn::test
