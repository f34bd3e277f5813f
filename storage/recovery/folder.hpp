#pragma once

#include <filesystem>

/// A store's folder, apart from RocksDB's files in it.
namespace cairn::storage {

inline constexpr std::string_view store_marker = "CAIRN";

/// The name of the folder that holds a repaired store tells how far the repair has come.
namespace repair_stages {
inline constexpr std::string_view building = "repairing";
inline constexpr std::string_view ready = "repaired";
inline constexpr std::string_view moving = "repaired-moving";
}  // namespace repair_stages

/// False for a store whose creation never finished.
bool holds_store(const std::filesystem::path& folder);
void require_store(const std::filesystem::path& folder);
/// Whether a repair has begun to swap files and not yet finished.
bool repair_is_installing(const std::filesystem::path& folder);
/// Changes whenever a file in the folder does.
std::string folder_fingerprint(const std::filesystem::path& folder);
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
  void abandon_creating() const noexcept;
  /// Brings the folder's list of files to disk.
  void sync() const;

 private:
  std::filesystem::path folder_;
  int descriptor_;
};

}  // namespace cairn::storage
