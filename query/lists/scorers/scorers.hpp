#pragma once

#include "query/lists/candidates.hpp"
#include "query/peers/explanations.hpp"

#include <functional>

// A scorer scores candidates on the other side for a target that has ratings: items for a user, or
// users for an item. Its arguments must outlive its result.

namespace cairn::query {

struct Scores {
  Candidates candidates;
  /// What a candidate's score is made of. It may be empty unless the plan asks for explanations.
  std::function<Contributions(Number candidate)> reasons = {};
  /// What stands behind a candidate's score. If empty, it is always Source::neighbors.
  std::function<Source(Number candidate)> source = {};
};

/// Runs the scorer that each plan calls for, blends the scores if there are two, and leans
/// them towards the trend.
Scores score_candidates(const crn::Net& net, const crn::TargetCase& target, const Plans& plans);

/// The target's live peers each support what they rated. This is the default list.
Scores score_by_peer_support(const crn::Net& net, const crn::TargetCase& target, const Plan& plan);
/// Each candidate's estimated rating, from the target's nearest peers who rated it.
Scores score_by_peer_estimates(const crn::Net& net, const crn::TargetCase& target,
                               const Plan& plan);
/// Each candidate is supported by those of its own peer group that the target rated.
Scores score_by_group_support(const crn::Net& net, const crn::TargetCase& target, const Plan& plan);
/// Each candidate's estimated rating, from its own nearest peers among what the target rated.
Scores score_by_group_estimates(const crn::Net& net, const crn::TargetCase& target,
                                const Plan& plan);
/// Each candidate's estimated rating, from a matrix factorisation.
Scores score_by_factors(const crn::Net& net, const crn::TargetCase& target, const Plan& plan);

/// Blends the scores of the two plans of `unified`, by the plans' shares.
Scores blend(const crn::Net& net, const crn::TargetCase& target, const Plans& plans, Scores first,
             Scores second);

}  // namespace cairn::query
