#pragma once

#include "storage/format/keys.hpp"

#include <rocksdb/db.h>

#include <vector>

/// How Cairn sets up RocksDB and reads its statuses.
namespace cairn::storage {

inline rocksdb::Env* env_or_default(rocksdb::Env* env) {
  return env != nullptr ? env : rocksdb::Env::Default();
}
rocksdb::DBOptions database_options(rocksdb::Env* env);
/// In the order of Family, then RocksDB's own default family, which stays empty.
std::vector<rocksdb::ColumnFamilyDescriptor> family_descriptors();

/// Throws the Error that a status stands for. `doing` completes "cannot ...".
void check(const rocksdb::Status& status, std::string_view doing);

}  // namespace cairn::storage
