// The top 10 by the default rule.

#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

void time_one(benchmark::State& state, const Dataset& data) {
  time_each(state, data.targets(), [&](std::uint32_t target) {
    return data.store().recommend(data.table().cases[target].id);
  });
}

/// The time is for all users together.
void time_all(benchmark::State& state, const Dataset& data) {
  while (state.KeepRunning()) {
    data.store().recommend_all({}, [](std::string_view, const std::vector<Pick>&) {});
  }
}

const bool added =
    add_workload("recommend/cairn", time_one) && add_workload("recommend_all/cairn", time_all);

}  // namespace
}  // namespace cairn::bench
