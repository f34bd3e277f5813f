#include "crn/activation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cairn::crn {

// Someone who hated a film is not matched with its fans; but on counts, any play is some interest.
float agreement(const Scale& scale, int x, int y) {
  if (x == y) return 1;
  const float closeness =
      1 - (static_cast<float>(std::abs(x - y)) / static_cast<float>(scale.levels() - 1));
  if (scale.kind() == Scale::Kind::counts || scale.kind() == Scale::Kind::logarithmic)
    return std::max(closeness, 0.5F);
  return 2 * std::abs(x - y) > scale.levels() - 1 ? 0 : closeness;
}

float rarity(std::size_t cases, std::size_t raters) {
  return std::sqrt(std::log(1 + (static_cast<float>(cases) / static_cast<float>(raters))));
}

void activate(const Net& net, const TargetCase& target, std::vector<Activation>& activations) {
  std::array<std::uint32_t, Scale::max_levels + 1> places{};
  for (const Level level : target.arcs.levels) ++places[level];
  std::exclusive_scan(places.begin(), places.begin() + net.scale().levels() + 1, places.begin(),
                      0U);
  thread_local std::vector<const Arcs*> buffer;
  std::vector<const Arcs*>& arcs = buffer;
  net.gather(opposite(target.side), target.arcs.numbers, arcs);
  activations.resize(target.arcs.size());
  for (std::size_t i = 0; i < target.arcs.size(); ++i) {
    const Level x = target.arcs.levels[i];
    activations[places[x]++] = {arcs[i], target.arcs.numbers[i], x, target.weight(i)};
  }
}

void propagate_agreement(const Net& net, Side side, std::span<const Activation> activations,
                         Spread& spread) {
  const Scale& scale = net.scale();
  const std::size_t cases = net.totals().known[side];
  spread.reset(scale, activations.size(), rarity(cases, 1));
  std::array<float, Scale::max_levels + 1> by_level{};
  Level table_x = 0;
  for (const Activation& activation : activations) {
    if (activation.x != table_x) {
      table_x = activation.x;
      for (int y = 1; y <= scale.levels(); ++y) {
        by_level[static_cast<std::size_t>(y)] = agreement(scale, table_x, y);
      }
    }
    spread.add(*activation.arcs, activation.weight * rarity(cases, activation.arcs->size()),
               by_level.data());
  }
}

}  // namespace cairn::crn
