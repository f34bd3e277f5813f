#pragma once

#include "storage/format/records.hpp"

#include <filesystem>
#include <memory>
#include <optional>

namespace rocksdb {
class Env;
class RandomRWFile;
}  // namespace rocksdb

namespace cairn::storage {

/// A copy of the ledger, kept outside the log and never ahead of what is synced. RocksDB opens a
/// shortened log without complaint; a log that ends before the mark is how Cairn knows.
class SyncMark {
 public:
  static constexpr std::string_view file_name = "SYNCED";

  /// Nothing if the file is missing or corrupt.
  static std::optional<Ledger> read(const std::filesystem::path& folder, rocksdb::Env* env);

  /// Writes and syncs the mark, making the file if it is missing.
  SyncMark(const std::filesystem::path& folder, rocksdb::Env* env, const Ledger& ledger);
  SyncMark(const SyncMark&) = delete;
  SyncMark& operator=(const SyncMark&) = delete;
  SyncMark(SyncMark&&) = delete;
  SyncMark& operator=(SyncMark&&) = delete;
  ~SyncMark();

  // A mark that lags is still true, so these two may fail quietly: the commit is on disk.
  void advance(const Ledger& ledger) noexcept;
  void sync();

 private:
  std::unique_ptr<rocksdb::RandomRWFile> file_;
};

}  // namespace cairn::storage
