#pragma once

#include "crn/workers.hpp"
#include "storage/migration/steps.hpp"

/// Brings a store of format 1 to format 2, on disk for a writer and in memory for a reader. All
/// other code therefore knows only format 2.
namespace cairn::storage {

/// Commits every step and the new header at once, so a crash leaves one format or the other.
void migrate(Database& database, const State& old, const crn::Workers& workers);

/// What migrate() would write, made step by step as it is asked for.
std::shared_ptr<const Overlay> migration_overlay(
    std::shared_ptr<const State> old, std::span<const MigrationStep> steps = migration_steps());

}  // namespace cairn::storage
