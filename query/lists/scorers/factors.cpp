#include "query/estimates/estimator.hpp"
#include "query/lists/scorers/scorers.hpp"
#include "query/peers/target.hpp"

#include <algorithm>
#include <memory>

namespace cairn::query {

Scores score_by_factors(const crn::Net& net, const crn::TargetCase& target, const Plan& plan) {
  const Side side = opposite(target.side);
  const LatentModel::Folded folded(*plan.model, net, target);
  if (folded.support() == 0) return {Candidates::none(net.limit(side))};

  Scores scores{Candidates::all(net.limit(side))};
  std::ranges::fill(scores.candidates.padded_scores(), crn::excluded);
  folded.levels(net, scores.candidates.padded_scores());
  for (double& score : scores.candidates.scores()) {
    if (score != crn::excluded) score = to_value(net.scale(), plan, score);
  }
  if (!plan.explain) return scores;
  const auto estimator = std::make_shared<Estimator>(net, target, plan);
  scores.reasons = [&net, &plan, side, estimator](Number candidate) {
    Contributions reasons;
    estimator->estimate(load_target(net, side, candidate, plan), &reasons);
    return reasons;
  };
  return scores;
}

}  // namespace cairn::query
