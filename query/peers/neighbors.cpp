#include "query/peers/neighbors.hpp"

#include "query/peers/explanations.hpp"

namespace cairn::query {

std::vector<Neighbor> neighbors(const crn::Net& net, Workspace& work, const Plan& plan,
                                std::size_t count, const Filter& filter) {
  work.neighbors.clear();
  if (work.target.arcs.size() == 0) return {};
  const Side side = work.target.side;
  const std::size_t depth = std::min(filter.depth(count), plan.peers.k);
  if (filter.admits_all()) {
    work.find_neighbors(net, plan, depth);
    crn::sort_best_first(net, side, work.neighbors);
  } else {
    work.compare(net, plan);
    work.search.list_similarities(net, work.scores);
    filter.choose(net, side, std::span(work.scores), depth, plan.peers.floor, work.neighbors);
  }
  filter.skip_offset(work.neighbors);

  std::vector<Neighbor> found;
  found.reserve(work.neighbors.size());
  for (const auto& [similarity, number, position] : work.neighbors) {
    found.push_back(
        {std::string(net.name(side, number)), similarity, work.search.common(number), plan.lag});
    if (!plan.explain) continue;
    Contributions reasons;
    add_common_ratings(net, work, plan, {{side, number, similarity}}, reasons);
    filter.conceal(reasons);
    found.back().because = explanation(net, std::move(reasons), similarity);
  }
  return found;
}

}  // namespace cairn::query
