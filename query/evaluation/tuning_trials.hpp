#pragma once

#include "query/evaluation/trial.hpp"

// The trials that `tune` searches on and checks its winners on, each sized for its budget.

namespace cairn::query {

/// The share of the users that those trials learn from.
double user_share(const crn::Net& source, const TuneOptions& options);

/// For lists and ratings. The check must be by time if the search was.
Trial search_trial(const storage::StoredNet& source, const TuneOptions& options,
                   const crn::Workers& workers);
Trial check_trial(const storage::StoredNet& source, const TuneOptions& options, bool by_time,
                  const crn::Workers& workers);

/// Users have only one last item, so the check of `next` takes other users than its search had.
/// Where users come back to items, that counts as a hit, so that `repeat` can be tuned.
struct NextTrials {
  Trial trial;
  std::vector<Trial::Asker> askers_for_check;
};
NextTrials next_trials(const storage::StoredNet& source, const TuneOptions& options,
                       const crn::Workers& workers);

}  // namespace cairn::query
