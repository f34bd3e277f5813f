#include "storage/rocks/record_sink.hpp"

#include "storage/rocks/options.hpp"

#include <rocksdb/sst_file_writer.h>

namespace cairn::storage {
namespace {

template <class Target, class... Handle>
rocksdb::Status apply(Target& target, Operation operation, std::string_view key,
                      std::string_view value, Handle... handle) {
  if (operation == Operation::put) return target.Put(handle..., key, value);
  if (operation == Operation::merge) return target.Merge(handle..., key, value);
  return target.Delete(handle..., key);
}

}  // namespace

RecordBatch::RecordBatch(Database& database)
    : database_(&database), batch_(std::make_unique<rocksdb::WriteBatch>()) {}

RecordBatch::~RecordBatch() = default;

void RecordBatch::add(Family family, Operation operation, std::string key, std::string value) {
  check(apply(*batch_, operation, key, value, database_->handle(family)), "prepare a write");
}

void RecordBatch::commit(bool sync) {
  rocksdb::WriteOptions options;
  options.sync = sync;
  check(database_->db_->Write(options, batch_.get()), "write to the store");
}

TableWriter::TableWriter(const Database& database, const TableFile& file) {
  rocksdb::ColumnFamilyHandle* const family = database.handle(file.family);
  writer_ = std::make_unique<rocksdb::SstFileWriter>(
      rocksdb::EnvOptions(database.db_->GetDBOptions()), database.db_->GetOptions(family), family,
      /*invalidate_page_cache=*/false);
  check(writer_->Open(file.path), "write a table");
}

TableWriter::~TableWriter() = default;

void TableWriter::add(Operation operation, std::string_view key, std::string_view value) {
  check(apply(*writer_, operation, key, value), "write a table");
}

void TableWriter::finish() { check(writer_->Finish(), "write a table"); }

}  // namespace cairn::storage
