#pragma once

#include "storage/recovery/opening.hpp"

namespace cairn::storage {

/// Copies a state record by record into a new store, which counts as one only once it has verified.
/// RocksDB's own checkpoints lose data when they are taken beside a writer.
std::uint64_t copy_state(const State& state, const Place& destination);

}  // namespace cairn::storage
