#include "crn/activation.hpp"

#include "crn/kernels/support.hpp"
#include "crn/list_constants.hpp"
#include "crn/preference.hpp"
#include "crn/scratch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cairn::crn {

// Someone who hated a film is not matched with its fans. But on counts any play is some interest,
// and an item must not count for less because the asker plays it more than others do.
float agreement(const Scale& scale, int x, int y) {
  if (has_no_dislikes(scale)) return static_cast<float>(Preference(scale).of(x));
  if (x == y) return 1;
  const float distance =
      static_cast<float>(std::abs(x - y)) / static_cast<float>(scale.levels() - 1);
  return std::max(1 - (distance / list_constants::agreement_reach), 0.0F);
}

void weigh_by_rarity(const Net& net, Side side, std::span<Activation> activations) {
  const Scratch<Buffer<std::int32_t>> raters;
  raters->assign(padded(activations.size()), 0);
  std::ranges::transform(activations, raters->begin(), [&](const Activation& activation) {
    return static_cast<std::int32_t>(arc_count(net, side, activation));
  });
  const Scratch<Buffer<float>> rarities;
  rarity_weights(*raters, list_constants::search_rarity, *rarities);
  for (std::size_t i = 0; i < activations.size(); ++i) activations[i].weight *= (*rarities)[i];
}

void activate(const Net& net, const TargetCase& target, std::vector<Activation>& activations) {
  std::array<std::uint32_t, Scale::max_levels + 1> places{};
  for (const Level level : target.arcs.levels) ++places[level];
  std::exclusive_scan(places.begin(), places.begin() + net.scale().levels() + 1, places.begin(),
                      0U);
  const Scratch<std::vector<const Arcs*>> scratch;
  std::vector<const Arcs*>& arcs = *scratch;
  net.gather(opposite(target.side), target.arcs.numbers, arcs);
  activations.resize(target.arcs.size());
  for (std::size_t i = 0; i < target.arcs.size(); ++i) {
    const Level x = target.arcs.levels[i];
    activations[places[x]++] = {arcs[i], target.arcs.numbers[i], x, target.weight(i)};
  }
}

void propagate_agreement(const Scale& scale, std::span<const Activation> activations,
                         Spread& spread) {
  double heaviest = std::numeric_limits<float>::min();
  for (const Activation& activation : activations) heaviest = std::max(heaviest, activation.weight);
  spread.reset(scale, activations.size(), heaviest);
  std::array<float, Scale::max_levels + 1> by_level{};
  Level table_x = 0;
  for (const Activation& activation : activations) {
    if (activation.x != table_x) {
      table_x = activation.x;
      for (int y = 1; y <= scale.levels(); ++y) {
        by_level[static_cast<std::size_t>(y)] = agreement(scale, table_x, y);
      }
    }
    spread.add(*activation.arcs, activation.weight, by_level.data());
  }
}

}  // namespace cairn::crn
