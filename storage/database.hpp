#pragma once

#include "storage/records.hpp"

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace rocksdb {
class ColumnFamilyHandle;
class DB;
class Env;
class Snapshot;
class SstFileWriter;
class WriteBatch;
}  // namespace rocksdb

namespace cairn::storage {

enum class Operation : std::uint8_t { put, merge, erase };

class RecordSink {
 public:
  RecordSink() = default;
  RecordSink(const RecordSink&) = delete;
  RecordSink& operator=(const RecordSink&) = delete;
  RecordSink(RecordSink&&) = delete;
  RecordSink& operator=(RecordSink&&) = delete;
  virtual ~RecordSink() = default;

  virtual void add(Family family, Operation operation, std::string key, std::string value) = 0;
};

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
  void settle();

  std::filesystem::path folder_;
  Access access_;
  bool still_ = false;
  std::unique_ptr<rocksdb::Env> env_;  // Only after a torn manifest.
  std::unique_ptr<rocksdb::DB> db_;
  std::vector<rocksdb::ColumnFamilyHandle*> handles_;
};

/// The records as they stood when it was made.
class Snapshot {
 public:
  using Visitor = std::function<void(std::string_view key, std::string_view value)>;

  explicit Snapshot(std::shared_ptr<Database> database);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  Snapshot(Snapshot&&) = delete;
  Snapshot& operator=(Snapshot&&) = delete;
  ~Snapshot();

  bool get(Family family, std::string_view key, std::string& value) const;
  /// Decodes into `record`, which is left alone if the key is absent.
  template <class Record>
  bool read(Family family, std::string_view key, Record& record) const {
    std::string value;
    if (!get(family, key, value)) return false;
    decode(value, record);
    return true;
  }
  /// Visits the keys that start with `prefix`, in order.
  void scan(Family family, std::string_view prefix, const Visitor& visit) const;
  /// Whether any key starts with `prefix`.
  [[nodiscard]] bool holds(Family family, std::string_view prefix) const;
  /// Visits all it can reach from either end, in no order, some perhaps twice. Returns if that is
  /// all.
  bool scan_around_damage(Family family, std::string_view prefix, const Visitor& visit) const;
  void verify_checksums() const;

 private:
  void walk(Family family, std::string_view prefix, bool backwards, const Visitor& visit,
            std::size_t most = SIZE_MAX) const;

  std::shared_ptr<Database> database_;
  const rocksdb::Snapshot* snapshot_ = nullptr;
};

/// Records that commit() writes all or none.
class RecordBatch final : public RecordSink {
 public:
  explicit RecordBatch(Database& database);
  RecordBatch(const RecordBatch&) = delete;
  RecordBatch& operator=(const RecordBatch&) = delete;
  RecordBatch(RecordBatch&&) = delete;
  RecordBatch& operator=(RecordBatch&&) = delete;
  ~RecordBatch() override;

  void add(Family family, Operation operation, std::string key, std::string value) override;
  void commit(bool sync);

 private:
  Database* database_;
  std::unique_ptr<rocksdb::WriteBatch> batch_;
};

/// Writes one table file for Database::ingest. Keys must rise.
class TableWriter {
 public:
  TableWriter(const Database& database, const TableFile& file);
  TableWriter(const TableWriter&) = delete;
  TableWriter& operator=(const TableWriter&) = delete;
  TableWriter(TableWriter&&) = delete;
  TableWriter& operator=(TableWriter&&) = delete;
  ~TableWriter();

  void add(Operation operation, std::string_view key, std::string_view value);
  void finish();

 private:
  std::unique_ptr<rocksdb::SstFileWriter> writer_;
};

}  // namespace cairn::storage
