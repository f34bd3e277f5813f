#pragma once

#include <cairn/ratings.hpp>

#include <memory>
#include <span>

#include "tools/support/temp_folder.hpp"

namespace rocksdb {
class DB;
}

namespace cairn::bench {

/// RocksDB with its default options and one key for each rating: no index, no reads.
class BareRocks {
 public:
  BareRocks();
  ~BareRocks();

  /// One batch, synced.
  void put(std::span<const Rating> ratings);

 private:
  TempFolder folder_;
  std::unique_ptr<rocksdb::DB> db_;
};

}  // namespace cairn::bench
