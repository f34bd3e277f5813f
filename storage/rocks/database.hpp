#pragma once

#include "storage/format/keys.hpp"

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace rocksdb {
class ColumnFamilyHandle;
class DB;
class Env;
class Status;
class WriteBatch;
}  // namespace rocksdb

namespace cairn::storage {

class FencedFiles;

struct TableFile {
  Family family;
  std::filesystem::path path;
};

/// One instance of a store's RocksDB, with faults turned into Error.
///
/// After a write fails, in the foreground or the background, the instance takes no more. Its
/// snapshots can still be read, and the writer opens another instance beside it.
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

  /// To write, the caller must hold the WriterLock. `env` lets tests put a file system of their own
  /// underneath; null is the real one.
  Database(std::filesystem::path folder, Access access, rocksdb::Env* env);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  Database(Database&&) = delete;
  Database& operator=(Database&&) = delete;
  ~Database();

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// The numbers of the tables that it reads from, in order.
  [[nodiscard]] std::vector<std::uint64_t> table_numbers() const;
  /// Tells this store from another that was made at the same path.
  [[nodiscard]] const std::string& identity() const { return identity_; }

  /// Adds table files to every family in one atomic, synced step.
  /// With `first_ratings`, older snapshots can see the new cases and arcs, though they have no
  /// number that leads to one. That spares RocksDB rewriting those tables once the snapshots have
  /// gone.
  void ingest(std::span<const TableFile> files, bool first_ratings);
  /// How many batches and sets of tables this instance has committed.
  [[nodiscard]] std::uint64_t commits() const { return commits_; }
  /// Moves the log into tables, so that the next open has nothing to replay.
  void flush();
  /// Rewrites every table, without what was removed.
  void compact();
  void sync_log();
  /// While it is paused, no background work makes, changes or deletes a file.
  void set_paused(bool paused);

  /// False once a write has failed, or it was retired.
  [[nodiscard]] bool takes_writes() const;
  /// Throws if its log failed while it was being opened.
  void require_writable() const;
  /// Ends all its changes to files, as a crash would.
  void retire() noexcept;
  /// Moves the log into tables and merges small tables, then retires it.
  void close() noexcept;

 private:
  friend class Snapshot;
  friend class RecordBatch;
  friend class TableWriter;

  [[nodiscard]] rocksdb::ColumnFamilyHandle* handle(Family family) const {
    return handles_[static_cast<std::size_t>(family)];
  }
  [[nodiscard]] bool opened_to_write() const {
    return access_ == Access::create || access_ == Access::write;
  }
  void open();
  void write(rocksdb::WriteBatch& batch, bool sync);
  /// Runs a call that changes files, and retires the instance if it fails. `doing` is for check().
  void change(std::string_view doing, const std::function<rocksdb::Status()>& call);
  /// The same for a commit, of which a failure must leave nothing behind.
  void commit(std::string_view doing, const std::function<rocksdb::Status()>& call);
  void tidy_before_closing();

  std::filesystem::path folder_;
  Access access_;
  std::string identity_;
  std::uint64_t commits_ = 0;
  std::shared_ptr<std::atomic<bool>> background_failed_ = std::make_shared<std::atomic<bool>>();
  std::atomic<bool> interrupted_ = false;  // An exception passed through RocksDB.
  std::shared_ptr<FencedFiles> files_;
  std::vector<std::unique_ptr<rocksdb::Env>> envs_;
  std::unique_ptr<rocksdb::DB> db_;
  std::vector<rocksdb::ColumnFamilyHandle*> handles_;
};

}  // namespace cairn::storage
