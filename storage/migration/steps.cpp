#include "storage/migration/steps.hpp"

#include "storage/format/catalog.hpp"
#include "storage/format/day_records.hpp"
#include "storage/migration/models.hpp"
#include "storage/migration/positions.hpp"
#include "storage/migration/settings.hpp"
#include "storage/migration/times.hpp"

namespace cairn::storage {

std::span<const MigrationStep> migration_steps() {
  static const std::vector<MigrationStep> steps{
      // One row for each step: {family, {key prefixes}, function}.
      {Family::meta, {keys::settings}, migrate_settings},
      {Family::meta, {format1_positions, keys::positions}, migrate_positions},
      {Family::entities, {keys::days}, migrate_days},
      {Family::arcs, {}, migrate_arc_times},
      {Family::items,
       {id_order_prefix},
       [](const State& old, RecordSink& sink) { rebuild_id_order(old.snapshot, sink); }},
      {Family::models, {""}, migrate_models},
  };
  return steps;
}

}  // namespace cairn::storage
