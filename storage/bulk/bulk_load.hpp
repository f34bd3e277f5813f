#pragma once

#include "crn/workers.hpp"
#include "storage/bulk/staged_ratings.hpp"
#include "storage/cache/stored_net.hpp"
#include "storage/rocks/record_sink.hpp"

namespace cairn::storage {

/// Adds records of the caller's own to a load's commit.
using LoadRecords = std::function<void(RecordSink&, const LoadSummary&)>;

/// Commits staged ratings as table files, all or none, and uses them up. The store then has
/// `scale`.
LoadSummary bulk_load(const std::shared_ptr<Database>& database, NodeCache& cache,
                      StagedRatings& staged, const Scale& scale, const crn::Workers& workers,
                      const LoadRecords& encode_more = {});

/// Every rating as given, for loading on another scale. Refuses if that cannot hold them all.
StagedRatings restaged(const StoredNet& net, const Scale& scale);

}  // namespace cairn::storage
