// The top 10 by each rule.

#include "tools/bench/rules.hpp"
#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

Workload one_by(Rule rule, Offline offline = Offline::none) {
  return [=](benchmark::State& state, const Dataset& data) {
    const Store& store = data.store_for(rule, offline);
    time_each(state, data.questions().users,
              [&](const std::string& user) { return store.recommend(user, {.rule = rule}); });
  };
}

/// The time is for all users together.
void time_all(benchmark::State& state, const Dataset& data) {
  while (state.KeepRunning()) {
    data.store().recommend_all({}, [](std::string_view, const std::vector<Pick>&) {});
  }
  state.counters["users"] = {static_cast<double>(data.store().stats().users),
                             benchmark::Counter::kIsIterationInvariantRate};
}

bool add_all() {
  const auto add = [](const std::string& name, const Rule& rule, Offline offline) {
    add_variant("recommend/" + name, "recommend/cairn", one_by(rule, offline));
  };
  add_workload("recommend/cairn", one_by({}));
  add("explain", {.explain = true}, Offline::none);
  add("unified", {.method = Method::unified}, Offline::none);
  for (const auto& [name, rule] : peer_group_rules()) add(name, rule, Offline::stored);
  for (const auto& [name, rule] : latent_rules()) add(name, rule, Offline::stored);
  return add_workload("recommend_all/cairn", time_all);
}

const bool added = add_all();

}  // namespace
}  // namespace cairn::bench
