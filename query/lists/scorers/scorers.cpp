#include "query/lists/scorers/scorers.hpp"

#include "query/times/next.hpp"
#include "query/times/trend.hpp"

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
  const Plan& first = plans.front();
  if (first.kind == Question::Kind::trending) return score_recent(net, first.rule.window.value());
  if (target.arcs.size() == 0) return {Candidates::none(net.limit(opposite(target.side)))};
  if (first.kind == Question::Kind::next) {
    Scores next = score_next(net, target, first);
    if (next.candidates.size() > 0) return next;
  }
  Scores scores = score_by(net, target, plans.back());
  if (plans.size() == 2 && first.kind != Question::Kind::next) {
    scores = blend(net, target, plans, score_by(net, target, first), std::move(scores));
  }
  follow_trend(net, plans.back(), scores);
  return scores;
}

}  // namespace cairn::query
