// Rating estimates by the default rule. Times are for one estimate.

#include <algorithm>
#include <random>

#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

/// Like a held-out fifth: a pair for every four ratings of a target, with items drawn as often as
/// they are rated.
std::vector<Pair> pairs_of(const Dataset& data) {
  const Table& table = data.table();
  std::vector<std::size_t> sizes(table.cases.size());
  std::ranges::transform(table.cases, sizes.begin(), [](auto& row) { return row.items.size(); });
  std::discrete_distribution<std::size_t> donors(sizes.begin(), sizes.end());

  std::mt19937 random(1);
  std::vector<Pair> pairs;
  for (const std::uint32_t target : data.targets()) {
    for (std::size_t drawn = 0; drawn < sizes[target]; drawn += 4) {
      const auto& items = table.cases[donors(random)].items;
      pairs.push_back({table.cases[target].id, table.item_ids[items[random() % items.size()]]});
    }
  }
  std::ranges::shuffle(pairs, random);
  return pairs;
}

void time_one(benchmark::State& state, const Dataset& data) {
  std::vector<Pair> pairs = pairs_of(data);
  pairs.resize(data.targets().size());
  time_each(state, pairs,
            [&](const Pair& pair) { return data.store().predict(pair.user, pair.item); });
}

void time_batch(benchmark::State& state, const Dataset& data) {
  const std::vector<Pair> pairs = pairs_of(data);
  time_passes(state, pairs.size(), [&] { keep(data.store().predict(pairs)); });
}

const bool added =
    add_workload("predict/cairn", time_one) && add_workload("predict_batch/cairn", time_batch);

}  // namespace
}  // namespace cairn::bench
