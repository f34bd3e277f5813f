#include "storage/migration/steps.hpp"

namespace cairn::storage {

std::span<const MigrationStep> migration_steps() {
  static const std::vector<MigrationStep> steps{
      // One row for each step: {family, {key prefixes}, function}.
  };
  return steps;
}

}  // namespace cairn::storage
