#pragma once

#include "storage/format/keys.hpp"

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

namespace rocksdb {
class ColumnFamilyHandle;
class DB;
class Env;
}  // namespace rocksdb

namespace cairn::storage {

struct TableFile {
  Family family;
  std::filesystem::path path;
};

/// A store's RocksDB, with faults turned into Error.
class Database : public std::enable_shared_from_this<Database> {
 public:
  enum class Access : std::uint8_t {
    create,
    write,
    follow,   ///< Reads beside a writer.
    tables,   ///< Opens every table that the manifest lists, and leaves the log unread.
    inspect,  ///< Reads what opening to write would recover, and changes nothing.
    salvage,  ///< Reads past missing and corrupt files.
    rebuild,  ///< Makes a new manifest from the tables.
  };

  /// RocksDB's own statics are gone by the time a global Store is destroyed. It is then left open,
  /// as in a crash.
  static bool process_is_exiting();

  /// `env` lets tests put a file system of their own underneath; null is the real one.
  Database(std::filesystem::path folder, Access access, rocksdb::Env* env);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  Database(Database&&) = delete;
  Database& operator=(Database&&) = delete;
  ~Database();

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// Of the tables it reads from, in order.
  [[nodiscard]] std::vector<std::uint64_t> table_numbers() const;
  /// Adds table files to every family in one atomic, synced step.
  /// With `first_ratings`, older snapshots can see the new cases and arcs, though they have no
  /// number that leads to one. That spares RocksDB rewriting those tables once the snapshots have
  /// gone.
  void ingest(std::span<const TableFile> files, bool first_ratings);
  /// Moves the log into tables, so that the next open has nothing to replay.
  void flush();
  /// Rewrites every table, without what was removed.
  void compact();
  [[nodiscard]] bool sync_log();
  /// Tries to take writes again after one failed.
  void resume();
  /// While it stands still, no file is made, changed or deleted, even on closing.
  void stand_still(bool still);

 private:
  friend class Snapshot;
  friend class RecordBatch;
  friend class TableWriter;

  [[nodiscard]] rocksdb::ColumnFamilyHandle* handle(Family family) const {
    return handles_[static_cast<std::size_t>(family)];
  }
  [[nodiscard]] bool writable() const {
    return access_ == Access::create || access_ == Access::write;
  }
  void tidy_before_closing();

  std::filesystem::path folder_;
  Access access_;
  bool still_ = false;
  std::unique_ptr<rocksdb::Env> env_;  // Only after a torn manifest.
  std::unique_ptr<rocksdb::DB> db_;
  std::vector<rocksdb::ColumnFamilyHandle*> handles_;
};

}  // namespace cairn::storage
