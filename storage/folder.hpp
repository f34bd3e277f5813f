#pragma once

#include <filesystem>

/// A store's folder, apart from RocksDB's files in it.
namespace cairn::storage {

/// False for a store whose creation never finished.
bool holds_store(const std::filesystem::path& folder);
[[noreturn]] void throw_no_store(const std::filesystem::path& folder);
std::uint64_t folder_bytes(const std::filesystem::path& folder);

/// Keeps other writers out, in this process and in others, for as long as it lives.
class WriterLock {
 public:
  /// Makes the folder if it is absent.
  explicit WriterLock(std::filesystem::path folder);
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;
  WriterLock(WriterLock&&) = delete;
  WriterLock& operator=(WriterLock&&) = delete;
  ~WriterLock();

  /// Refuses a folder that holds other files. Until finish_creating(), it is not a store.
  void start_creating() const;
  void finish_creating() const;

 private:
  void sync() const;

  std::filesystem::path folder_;
  int descriptor_;
};

}  // namespace cairn::storage
