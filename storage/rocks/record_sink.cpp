#include "storage/rocks/record_sink.hpp"

#include "storage/rocks/memory_reserve.hpp"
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
    : database_(&database),
      batch_(std::make_unique<rocksdb::WriteBatch>(/*reserved_bytes=*/1024)) {}

RecordBatch::~RecordBatch() = default;

void RecordBatch::make_room(std::size_t bytes) {
  constexpr std::size_t framing_bytes = 32;
  const std::string& data = batch_->Data();
  const std::size_t needed = data.size() + bytes + framing_bytes;
  if (needed <= data.capacity()) return;
  std::string larger;
  larger.reserve(std::max(needed, 2 * data.capacity()));
  batch_ = std::make_unique<rocksdb::WriteBatch>(std::move(larger.append(data)));
}

void RecordBatch::add(Family family, Operation operation, std::string key, std::string value) {
  // The batch grows by doubling, which may need more than the reserve holds. RocksDB asserts that
  // no exception passes here, so the room is made first.
  make_room(key.size() + value.size());
  const ReserveScope reserve;
  check(apply(*batch_, operation, key, value, database_->handle(family)), "prepare a write");
}

void RecordBatch::commit(bool sync) { database_->write(*batch_, sync); }

TableWriter::TableWriter(const Database& database, const TableFile& file) {
  fill_memory_reserve();
  const ReserveScope reserve;
  rocksdb::ColumnFamilyHandle* const family = database.handle(file.family);
  writer_ = std::make_unique<rocksdb::SstFileWriter>(
      rocksdb::EnvOptions(database.db_->GetDBOptions()), database.db_->GetOptions(family), family,
      /*invalidate_page_cache=*/false);
  check(writer_->Open(file.path), "write a table");
}

TableWriter::~TableWriter() {
  const ReserveScope reserve;
  writer_.reset();
}

void TableWriter::add(Operation operation, std::string_view key, std::string_view value) {
  const ReserveScope reserve;
  check(apply(*writer_, operation, key, value), "write a table");
}

void TableWriter::finish() {
  const ReserveScope reserve;
  check(writer_->Finish(), "write a table");
}

}  // namespace cairn::storage
