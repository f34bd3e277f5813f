// Rating estimates by each rule. Times are for one estimate.

#include <algorithm>
#include <span>

#include "tools/bench/rules.hpp"
#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

Workload one_by(Rule rule, Offline offline = Offline::none) {
  return [=](benchmark::State& state, const Dataset& data) {
    const Questions& asked = data.questions();
    const auto pairs =
        std::span(asked.pairs).first(std::min(asked.pairs.size(), asked.users.size()));
    const Store& store = data.store_for(rule, offline);
    time_each(state, pairs,
              [&](const Pair& pair) { return store.predict(pair.user, pair.item, rule); });
  };
}

Workload batch_by(Rule rule) {
  return [rule](benchmark::State& state, const Dataset& data) {
    const std::vector<Pair>& pairs = data.questions().pairs;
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
