#pragma once

#include <filesystem>
#include <vector>

namespace rocksdb {
class Env;
}

/// A store's folder, apart from RocksDB's files in it.
namespace cairn::storage {

inline constexpr std::string_view store_marker = "CAIRN";
inline constexpr std::string_view unfinished_marker = "CAIRN.creating";

/// The name of the folder that holds a repaired store tells how far the repair has come.
namespace repair_stages {
inline constexpr std::string_view building = "repairing";
inline constexpr std::string_view ready = "repaired";
inline constexpr std::string_view moving = "repaired-moving";
}  // namespace repair_stages

/// Where a store is, and the file system to reach it through: null for the real one.
struct Place {
  // These take paths within the folder, and throw Error.

  /// Makes an empty file, in place of any with that name.
  void touch(const std::filesystem::path& file) const;
  void rename(const std::filesystem::path& from, const std::filesystem::path& to) const;
  /// Brings a folder's list of files to disk.
  void sync(const std::filesystem::path& subfolder = {}) const;

  std::filesystem::path folder;
  rocksdb::Env* env = nullptr;
};

/// False for a store whose creation never finished.
bool holds_store(const std::filesystem::path& folder);
void require_store(const std::filesystem::path& folder);
/// Whether a repair has begun to swap files and not yet finished.
bool repair_is_installing(const std::filesystem::path& folder);
/// Changes whenever a file in the folder does.
std::string folder_fingerprint(const std::filesystem::path& folder);
std::uint64_t folder_bytes(const std::filesystem::path& folder);

/// These two throw as std::filesystem does.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);
void remove_tree(const std::filesystem::path& root);

/// `doing` completes "cannot ...".
[[noreturn]] void throw_io(std::string_view doing, const std::filesystem::path& path,
                           std::error_code cause);
[[noreturn]] void throw_no_store(const std::filesystem::path& folder);

}  // namespace cairn::storage
