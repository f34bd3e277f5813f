#pragma once

#include "crn/workers.hpp"
#include "storage/node_cache.hpp"
#include "storage/staged_ratings.hpp"

namespace cairn::storage {

/// Commits staged ratings as table files, all or none, and uses them up. The caller is the writer.
LoadSummary bulk_load(const std::shared_ptr<Database>& database, NodeCache& cache,
                      StagedRatings& staged, const crn::Workers& workers);

}  // namespace cairn::storage
