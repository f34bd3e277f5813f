#pragma once

#include "storage/rocks/record_sink.hpp"
#include "storage/rocks/snapshot.hpp"

#include <optional>

// Some records are reached only through a Snapshot and a RecordSink. These do without RocksDB.
namespace cairn::fuzz {

/// The one Snapshot, which until the next call has `record` under every key, or else nothing.
const storage::Snapshot& holding(std::optional<std::string_view> record);

struct LastRecord final : storage::RecordSink {
  void add(storage::Family /*family*/, storage::Operation /*operation*/, std::string /*key*/,
           std::string value) override {
    bytes = std::move(value);
  }

  std::string bytes;
};

}  // namespace cairn::fuzz
