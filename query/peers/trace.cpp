#include "query/peers/trace.hpp"

#include "query/peers/neighbors.hpp"
#include "query/peers/target.hpp"

#include <map>

namespace cairn::query {
namespace {

Trace::Terms terms_of(const Scale& scale, Level x_level, Level y_level) {
  const double x = scale.value_of(x_level);
  const double y = scale.value_of(y_level);
  return {.xy = x * y, .x = x, .y = y, .xx = x * x, .yy = y * y};
}

void add_terms(Trace::Terms& sums, const Trace::Terms& terms) {
  sums = {sums.xy + terms.xy, sums.x + terms.x, sums.y + terms.y, sums.xx + terms.xx,
          sums.yy + terms.yy};
}

}  // namespace

Trace trace(const crn::Net& net, Target target, const Plan& plan, std::size_t count,
            const Filter& filter) {
  Trace trace;
  const crn::TargetCase asker = find_target(net, Side::users, target, plan);
  std::vector<Number> peers;
  for (Neighbor& neighbor : neighbors(net, asker, plan, count, filter)) {
    peers.push_back(*net.find(Side::users, neighbor.id));
    trace.cases.emplace_back().neighbor = std::move(neighbor);
  }

  // An item that the net lacks has no number, and only the entity made on the fly.
  std::map<std::string_view, std::pair<std::optional<Number>, Level>> lit;
  if (target.profile() != nullptr) {
    for (const auto& [item, level] : profile_levels(net.scale(), *target.profile())) {
      lit[item].second = level;
    }
  }
  const crn::ArcList& rated = asker.arcs;
  for (std::size_t i = 0; i < rated.size(); ++i) {
    lit[net.name(Side::items, rated.numbers[i])] = {rated.numbers[i], rated.levels[i]};
  }

  const crn::Arcs no_arcs;
  crn::ArcList raters;
  for (const auto& [item, activation] : lit) {
    const auto& [number, x] = activation;
    const crn::Arcs& arcs = number ? net.arcs(Side::items, *number) : no_arcs;
    arcs.list(raters);
    std::map<Level, std::uint32_t> cases{{x, 0}};
    for (const Level y : raters.levels) ++cases[y];
    for (const auto& [y, reached] : cases) {
      const Trace::Terms terms = terms_of(net.scale(), x, y);
      for (std::size_t i = 0; i < trace.cases.size(); ++i) {
        if (arcs.level_of(peers[i]) != y) continue;
        add_terms(trace.cases[i].sums, terms);
        trace.cases[i].entities.push_back(trace.entities.size());
      }
      trace.entities.push_back({std::string(item), terms, reached, y == x});
    }
  }
  return trace;
}

}  // namespace cairn::query
