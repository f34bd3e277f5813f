#include "tools/bench/rivals/bare_rocks.hpp"

#include <rocksdb/db.h>

#include <stdexcept>

namespace cairn::bench {
namespace {

void check(const rocksdb::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

}  // namespace

BareRocks::BareRocks() {
  rocksdb::Options options;
  options.create_if_missing = true;
#if ROCKSDB_MAJOR >= 10
  check(rocksdb::DB::Open(options, folder_.path(), &db_));
#else
  rocksdb::DB* db = nullptr;
  check(rocksdb::DB::Open(options, folder_.path(), &db));
  db_.reset(db);
#endif
}

BareRocks::~BareRocks() = default;

void BareRocks::put(std::span<const Rating> ratings) {
  rocksdb::WriteBatch batch;
  for (const Rating& row : ratings) {
    check(batch.Put(row.user + '\0' + row.item,
                    {reinterpret_cast<const char*>(&row.value), sizeof(row.value)}));
  }
  rocksdb::WriteOptions options;
  options.sync = true;
  check(db_->Write(options, &batch));
}

}  // namespace cairn::bench
