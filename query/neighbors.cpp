#include "query/neighbors.hpp"

#include "query/explanations.hpp"

namespace cairn::query {

std::vector<Neighbor> neighbors(const crn::Net& net, Workspace& work, const Plan& plan,
                                std::size_t count) {
  work.neighbors.clear();
  if (work.target.arcs.size() == 0) return {};
  const Side side = work.target.side;
  work.find_neighbors(net, plan, std::min(count, plan.peers.k));
  crn::sort_best_first(net, side, work.neighbors);
  const auto common = work.search.common();
  std::vector<Neighbor> found;
  found.reserve(work.neighbors.size());
  for (const auto& [similarity, number, position] : work.neighbors) {
    found.push_back({std::string(net.name(side, number)), similarity,
                     static_cast<std::uint32_t>(common[number]), plan.lag});
    if (!plan.explain) continue;
    Contributions reasons;
    add_common_ratings(net, work, plan, number, similarity, reasons);
    found.back().because = explanation(net, std::move(reasons), similarity);
  }
  return found;
}

}  // namespace cairn::query
