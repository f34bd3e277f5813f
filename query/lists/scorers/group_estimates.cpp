#include "crn/ranking.hpp"
#include "query/estimates/formula.hpp"
#include "query/lists/scorers/scorers.hpp"
#include "query/models/peer_groups.hpp"
#include "query/peers/similarities.hpp"
#include "query/peers/target.hpp"

#include <algorithm>
#include <memory>

namespace cairn::query {
namespace {

/// By candidate.
using PeerLists = std::vector<std::vector<Peer>>;

// Peers arrive in id order, so a stable sort breaks ties by id.
void keep_nearest(std::vector<Peer>& peers, std::size_t k) {
  if (peers.size() <= k) return;
  std::ranges::stable_sort(peers, std::greater(), &Peer::similarity);
  peers.resize(k);
}

// Calls visit(candidate, similarity) for each candidate that may have `rated` as a peer. With no
// stored groups, a search from `rated` finds them exactly.
void for_each_similar(const crn::Net& net, const Plan& plan, Number rated, const auto& visit) {
  if (plan.groups) {
    const auto [owners, similarities] = plan.groups->of(rated);
    for (std::size_t i = 0; i < owners.size(); ++i) visit(owners[i], similarities[i]);
    return;
  }
  compare(net, load_target(net, plan.peers.side, rated, plan), plan)
      ->for_each_above(plan.peers.floor, visit);
}

// Each candidate's k nearest among what the target rated.
PeerLists peers_of_candidates(const crn::Net& net, const crn::TargetCase& target,
                              const Plan& plan) {
  const std::size_t k = plan.peers.k;
  const crn::ArcList& rated = target.arcs;
  PeerLists lists(net.limit(plan.peers.side));
  for (const std::uint32_t arc : crn::id_order_of(net, plan.peers.side, rated.numbers)) {
    for_each_similar(net, plan, rated.numbers[arc], [&](Number candidate, double similarity) {
      lists[candidate].push_back({similarity, rated.numbers[arc], rated.levels[arc]});
      if (lists[candidate].size() / 4 > k) keep_nearest(lists[candidate], k);
    });
  }
  for (std::vector<Peer>& peers : lists) {
    keep_nearest(peers, k);
    if (target.weights.empty()) continue;
    // Age changes what a peer counts for, not who the peers are.
    for (Peer& peer : peers) {
      const auto arc = std::ranges::lower_bound(rated.numbers, peer.number) - rated.numbers.begin();
      peer.similarity *= target.weight(static_cast<std::size_t>(arc));
    }
  }
  return lists;
}

// What scoring and explaining both need.
struct GroupEvidence {
  double estimate(Side side, Number candidate, Contributions* parts) {
    if (peers[candidate].empty()) return crn::excluded;
    const RatingSummary own = formula.summary_of(side, candidate);
    // A stored group may outlive its owner's last rating.
    if (own.tally.count == 0) return crn::excluded;
    return formula.combine(own, asker, peers[candidate], parts).value_or(crn::excluded);
  }

  PeerLists peers;
  EstimateFormula formula;
  RatingSummary asker;
};

}  // namespace

Scores score_by_group_estimates(const crn::Net& net, const crn::TargetCase& target,
                                const Plan& plan) {
  EstimateFormula formula(net, plan);
  const RatingSummary asker = formula.summary_of(target);
  const auto evidence = std::make_shared<GroupEvidence>(
      GroupEvidence{peers_of_candidates(net, target, plan), std::move(formula), asker});

  const Side side = opposite(target.side);
  Candidates candidates = Candidates::all(net.limit(side));
  for (Number candidate = 0; double& score : candidates.scores()) {
    score = evidence->estimate(side, candidate++, nullptr);
  }
  return {std::move(candidates), [evidence, side](Number candidate) {
            Contributions reasons;
            evidence->estimate(side, candidate, &reasons);
            return reasons;
          }};
}

}  // namespace cairn::query
