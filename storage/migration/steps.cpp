#include "storage/migration/steps.hpp"

#include "storage/migration/settings.hpp"

namespace cairn::storage {

std::span<const MigrationStep> migration_steps() {
  static const std::vector<MigrationStep> steps{
      // One row for each step: {family, {key prefixes}, function}.
      {Family::meta, {keys::settings}, migrate_settings},
  };
  return steps;
}

}  // namespace cairn::storage
