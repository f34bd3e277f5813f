#include "query/peers/neighbors.hpp"

#include "query/peers/explanations.hpp"
#include "query/peers/similarities.hpp"

#include <algorithm>

namespace cairn::query {

Candidates candidates_of(const crn::Net& net, const crn::Search& search) {
  crn::Scratch<crn::Renumbering> numbering;
  numbering->reset(net.limit(search.side()));
  if (const auto reached = search.reached()) {
    for (const Number number : *reached) numbering->add(number);
  } else {
    numbering->add_range({0, net.limit(search.side())});
  }
  Candidates candidates(std::move(numbering));
  std::ranges::copy(search.similarities().first(candidates.size()), candidates.scores().begin());
  return candidates;
}

namespace {

std::vector<crn::Scored> nearest_admitted(const crn::Net& net, const crn::Search& search,
                                          std::size_t count, double floor, const Filter& filter) {
  if (!filter.changes_nothing()) {
    return filter.choose(net, search.side(), candidates_of(net, search), count, floor);
  }
  std::vector<crn::Scored> nearest = search.nearest(net, count, floor);
  crn::sort_best_first(net, search.side(), nearest);
  return nearest;
}

}  // namespace

std::vector<Neighbor> neighbors(const crn::Net& net, const crn::TargetCase& target,
                                const Plan& plan, std::size_t count, const Filter& filter) {
  if (target.arcs.size() == 0) return {};
  const Similarities search = compare(net, target, plan);
  const std::size_t depth = std::min(filter.depth(count), plan.peers.k);
  std::vector<crn::Scored> nearest =
      nearest_admitted(net, *search, depth, plan.peers.floor, filter);
  filter.skip_offset(nearest);

  CommonRatings common(net, plan, *search);
  std::vector<Neighbor> found;
  found.reserve(nearest.size());
  for (const crn::Scored& chosen : nearest) {
    const auto& [similarity, number, position] = chosen;
    found.push_back(
        {std::string(net.name(target.side, number)), similarity, search->common(number), plan.lag});
    if (!plan.explain) continue;
    found.back().because = filter.explain(
        net, chosen, common.divide({{target.side, number, search->similarity(number)}}));
  }
  return found;
}

}  // namespace cairn::query
