// The lists that go by time. On ratings with no times, `next` is the default list.

#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

void time_next(benchmark::State& state, const Dataset& data) {
  time_each(state, data.questions().users,
            [&](const std::string& user) { return data.store().next(user); });
}

void time_trending(benchmark::State& state, const Dataset& data) {
  time_each(state, data.questions().users,
            [&](const std::string& /*user*/) { return data.store().trending(); });
}

void time_without_trend(benchmark::State& state, const Dataset& data) {
  time_each(state, data.questions().users, [&](const std::string& user) {
    return data.store().recommend(user, {.rule = {.trend = 0}});
  });
}

const bool added = add_variant("recommend/next", "recommend/cairn", time_next) &&
                   add_variant("recommend/trending", "recommend/cairn", time_trending) &&
                   add_variant("recommend/no_trend", "recommend/cairn", time_without_trend);

}  // namespace
}  // namespace cairn::bench
