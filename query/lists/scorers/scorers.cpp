#include "query/lists/scorers/scorers.hpp"

namespace cairn::query {
namespace {

Scores score_by(const crn::Net& net, const crn::TargetCase& target, const Plan& plan) {
  if (plan.factorises()) return score_by_factors(net, target, plan);
  if (plan.peers.side == target.side) {
    return plan.by_estimate ? score_by_peer_estimates(net, target, plan)
                            : score_by_peer_support(net, target, plan);
  }
  return plan.by_estimate ? score_by_group_estimates(net, target, plan)
                          : score_by_group_support(net, target, plan);
}

}  // namespace

Scores score_candidates(const crn::Net& net, const crn::TargetCase& target, const Plans& plans) {
  if (target.arcs.size() == 0) return {Candidates::none(net.limit(opposite(target.side)))};
  Scores first = score_by(net, target, plans.front());
  if (plans.size() == 1) return first;
  return blend(net, target, plans, std::move(first), score_by(net, target, plans.back()));
}

}  // namespace cairn::query
