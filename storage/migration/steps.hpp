#pragma once

#include "storage/cache/state.hpp"
#include "storage/rocks/record_sink.hpp"

#include <span>

namespace cairn::storage {

/// Makes one kind of format 2's records from a store of format 1.
///
/// The same function serves a writer, which commits the records of all steps at once, and a reader,
/// which runs a step in memory when it first asks for one of that step's keys.
///
/// Repair copies the families `meta` and `items` as it finds them and then runs their steps, so
/// those steps must do no harm to records that are already in format 2.
struct MigrationStep {
  Family family;
  /// Every key that the step writes or erases starts with one of these. No two steps share a key.
  /// A step with no prefixes is run by writers alone.
  std::vector<std::string_view> prefixes;
  /// `old` shows the records of format 1, without those of any step. A key is put or erased only
  /// once, or else merged any number of times.
  void (*write)(const State& old, RecordSink& sink);
};

std::span<const MigrationStep> migration_steps();

}  // namespace cairn::storage
