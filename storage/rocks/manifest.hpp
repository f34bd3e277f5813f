#pragma once

#include <memory>

namespace rocksdb {
class Env;
}

namespace cairn::storage {

/// `env`, except that a manifest seems to end before its first bad record. RocksDB refuses the
/// garbled tail that a power cut may leave there. The sync mark says if anything was lost with it.
std::unique_ptr<rocksdb::Env> without_torn_manifest(rocksdb::Env& env);

}  // namespace cairn::storage
