// A candidate scores the similarity of each peer in its group that the target rated, times the
// target's preference for that peer. Sums are in fixed point, so that their order cannot matter.

#include "crn/kernels/terms.hpp"
#include "crn/preference.hpp"
#include "crn/ranges.hpp"
#include "query/lists/scorers/scorers.hpp"
#include "query/models/peer_groups.hpp"

#include <algorithm>

namespace cairn::query {
namespace {

using Sums = crn::Buffer<std::int32_t>;

// No group outweighs the heaviest, so no sum overflows.
double unit_of(const PeerGroups& groups) { return groups.heaviest() / (1U << 30U); }

// Calls visit(the groups that a rated peer is in, what its rating is worth in units).
void for_each_rated(const crn::Net& net, const crn::TargetCase& target, const PeerGroups& groups,
                    const auto& visit) {
  const crn::Preference preference(net.scale());
  const double per_unit = 1 / unit_of(groups);
  for (std::size_t arc = 0; arc < target.arcs.size(); ++arc) {
    const PeerGroups::Memberships memberships = groups.of(target.arcs.numbers[arc]);
    const double worth = preference.of(target.arcs.levels[arc]) * target.weight(arc);
    if (memberships.owners.empty() || worth == 0) continue;
    visit(memberships, static_cast<float>(worth * per_unit));
  }
}

Candidates score_whole_side(const crn::Net& net, const crn::TargetCase& target,
                            const PeerGroups& groups) {
  const Side side = opposite(target.side);
  const crn::Scratch<Sums> sums;
  sums->assign(crn::padded(net.limit(side)), 0);
  for_each_rated(net, target, groups, [&](PeerGroups::Memberships memberships, float worth) {
    crn::scatter(memberships.owners, memberships.similarities.data(), worth, sums->data());
  });
  Candidates candidates = Candidates::all(net.limit(side));
  crn::for_each_piece({0, sums->size()}, crn::TallyPage::size, [&](crn::Range page) {
    const auto index = static_cast<Number>(page.first / crn::TallyPage::size);
    crn::damp(&(*sums)[page.first], net.tally_page(side, index).counts.data(),
              {.factor = unit_of(groups)},
              candidates.padded_scores().subspan(page.first, page.size()));
  });
  return candidates;
}

Candidates score_reached(const crn::Net& net, const crn::TargetCase& target,
                         const PeerGroups& groups, std::size_t most_reached) {
  const Side side = opposite(target.side);
  crn::Scratch<crn::Renumbering> reached;
  reached->reset(net.limit(side));
  const crn::Scratch<Sums> sums;
  sums->assign(crn::padded(most_reached), 0);
  const crn::Scratch<crn::Buffer<Number>> positions;
  for_each_rated(net, target, groups, [&](PeerGroups::Memberships memberships, float worth) {
    positions->resize(memberships.owners.size());
    reached->add(memberships.owners, positions->data());
    crn::scatter(*positions, memberships.similarities.data(), worth, sums->data());
  });
  const crn::Scratch<crn::Buffer<std::int32_t>> counts;
  crn::gather_counts(net, side, *reached, *counts);
  Candidates candidates(std::move(reached));
  crn::damp(sums->data(), counts->data(), {.factor = unit_of(groups)}, candidates.padded_scores());
  return candidates;
}

Contributions reasons_for(const crn::Net& net, const crn::TargetCase& target,
                          const PeerGroups& groups, Number candidate) {
  const crn::Preference preference(net.scale());
  const crn::ArcList& rated = target.arcs;
  Contributions reasons;
  for (std::size_t arc = 0; arc < rated.size(); ++arc) {
    const auto [owners, similarities] = groups.of(rated.numbers[arc]);
    const auto found = std::ranges::lower_bound(owners, candidate);
    if (found == owners.end() || *found != candidate) continue;
    const double similarity = similarities[static_cast<std::size_t>(found - owners.begin())];
    reasons.push_back({opposite(target.side), rated.numbers[arc],
                       similarity * preference.of(rated.levels[arc]) * target.weight(arc)});
  }
  return reasons;
}

}  // namespace

Scores score_by_group_support(const crn::Net& net, const crn::TargetCase& target,
                              const Plan& plan) {
  const PeerGroups& groups = *plan.groups;
  std::size_t memberships = 0;
  for (const Number rated : target.arcs.numbers) {
    const auto [owners, similarities] = groups.of(rated);
    memberships += owners.size();
    __builtin_prefetch(owners.data());
    __builtin_prefetch(similarities.data());
  }
  // Renumbering a membership costs about as much as passing over four candidates.
  const bool reaches_few = 4 * memberships < net.limit(opposite(target.side));
  Scores scores{reaches_few ? score_reached(net, target, groups, memberships)
                            : score_whole_side(net, target, groups)};
  if (plan.explain) {
    scores.reasons = [&](Number candidate) { return reasons_for(net, target, groups, candidate); };
  }
  return scores;
}

}  // namespace cairn::query
