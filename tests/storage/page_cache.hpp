#pragma once

#include "tests/storage/disk_image.hpp"

#include <memory>
#include <vector>

namespace cairn::test {

/// A model of which bytes and names in a folder would outlast a power cut.
class PageCache {
 public:
  struct File {
    std::string written;
    std::string synced;
  };
  using Inode = std::shared_ptr<File>;
  /// Names that change together. A null file removes its name.
  using Names = std::map<std::filesystem::path, Inode>;

  /// What the folder holds now counts as synced.
  explicit PageCache(std::filesystem::path folder);

  [[nodiscard]] Inode find(const std::filesystem::path& path) const;
  Inode create(const std::filesystem::path& path);
  /// The change that renames a file, or a folder with all that is in it.
  [[nodiscard]] Names renaming(const std::filesystem::path& from,
                               const std::filesystem::path& to) const;
  void change_names(const Names& change);
  void sync_names(const std::filesystem::path& folder);

  [[nodiscard]] DiskImage after_power_cut(std::uint64_t seed) const;

 private:
  std::filesystem::path folder_;
  Names names_;
  Names synced_names_;
  std::vector<Names> unsynced_changes_;
};

}  // namespace cairn::test
