#pragma once

#include "storage/engine.hpp"

#include <functional>

/// Fails each step of a write in turn, whatever kind of step the caller can fail.
namespace cairn::test {

class FaultyDisk;

struct FaultSource {
  /// Lets `after` steps pass, and fails what comes next.
  std::function<void(FaultyDisk& disk, std::size_t after)> start;
  /// Returns whether anything was failed.
  std::function<bool(FaultyDisk& disk)> stop;
  bool needs_disk = true;  ///< Whether the store lies on the FaultyDisk.
  std::size_t stride = 1;  ///< Fails every nth step only, from a random one on.
};

/// Tries a batch, an erasure, a load and a compaction, on a store just opened and on a warm one.
/// After each fault the store must hold what the caller was told, in memory and on disk, and must
/// take writes again without a restart.
void sweep_writes(const FaultSource& faults);

}  // namespace cairn::test
