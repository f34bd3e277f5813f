// Rating estimates by each rule. Times are for one estimate.

#include <algorithm>
#include <random>

#include "tools/bench/rules.hpp"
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

Workload one_by(Rule rule, Offline offline = Offline::none) {
  return [=](benchmark::State& state, const Dataset& data) {
    std::vector<Pair> pairs = pairs_of(data);
    pairs.resize(data.targets().size());
    const Store& store = data.store_for(rule, offline);
    time_each(state, pairs,
              [&](const Pair& pair) { return store.predict(pair.user, pair.item, rule); });
  };
}

Workload batch_by(Rule rule) {
  return [rule](benchmark::State& state, const Dataset& data) {
    const std::vector<Pair> pairs = pairs_of(data);
    time_passes(state, pairs.size(), [&] { keep(data.store().predict(pairs, rule)); });
  };
}

bool add_all() {
  add_workload("predict/cairn", one_by({}));
  for (const auto& [name, rule] : std::vector<NamedRule>{{"none", {.center = Center::none}},
                                                         {"mean", {.center = Center::mean}},
                                                         {"zscore", {.center = Center::zscore}},
                                                         {"vote", {.vote = true}},
                                                         {"negative", {.negative = true}},
                                                         {"explain", {.explain = true}}}) {
    add_variant("predict/" + name, "predict/cairn", one_by(rule));
  }
  add_workload("predict_batch/cairn", batch_by({}));
  for (const auto& [name, rule] : std::vector<NamedRule>{
           {"item", {.method = Method::item}}, {"unified", {.method = Method::unified}}}) {
    add_variant("predict/" + name, "predict/cairn", one_by(rule));
    add_variant("predict_batch/" + name, "predict_batch/cairn", batch_by(rule));
  }
  for (const auto& [name, rule] : latent_rules()) {
    add_variant("predict/" + name, "predict/cairn", one_by(rule, Offline::stored));
  }
  return true;
}

const bool added = add_all();

}  // namespace
}  // namespace cairn::bench
