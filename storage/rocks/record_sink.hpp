#pragma once

#include "storage/rocks/database.hpp"

namespace rocksdb {
class SstFileWriter;
class WriteBatch;
}  // namespace rocksdb

/// The two ways that records reach a Database: in a batch, or in a table file.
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
  void make_room(std::size_t bytes);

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
