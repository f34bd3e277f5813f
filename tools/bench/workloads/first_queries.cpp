// Each main query as the first after opening the store, and as the first after a write.

#include <optional>
#include <random>

#include "tools/bench/rules.hpp"
#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

using Ask = void (*)(const Store&, const Pair&);

constexpr std::size_t fewest_opens = 10;

Pair pair_at(const Questions& asked, std::size_t turn) {
  // Each round gives a user another item, so that writing the pair adds a rating.
  const std::size_t round = turn / asked.items.size();
  return {asked.users[turn % asked.users.size()],
          asked.items[(turn + round + 1) % asked.items.size()]};
}

/// Cairn's and RocksDB's caches are empty. The system's page cache is not.
void time_cold(benchmark::State& state, const Dataset& data, Ask ask) {
  Timings opening;
  Timings whole;
  for (std::size_t turn = 0; state.KeepRunningBatch(fewest_opens);) {
    for (std::size_t opened = 0; opened < fewest_opens; ++opened) {
      const Pair pair = pair_at(data.questions(), turn++);
      std::optional<Store> store;
      whole.time([&] {
        opening.time([&] { store = data.reopen(); });
        ask(*store, pair);
      });
      untimed(state, [&] { store.reset(); });
    }
  }
  whole.report(state);
  state.counters["of_which_open_us"] = opening.percentile(50);
}

/// The write is a rating by the user, and of the item, that the query is about.
void time_after_write(benchmark::State& state, const Dataset& data, Ask ask) {
  // It goes on from the last run, whose ratings the store still has.
  static std::size_t turn = 0;
  std::mt19937 random(1);
  const Questions& asked = data.questions();
  Store& store = data.writable();
  for (std::size_t i = 0; i < asked.users.size(); ++i) ask(store, pair_at(asked, turn + i));
  Timings first;
  Timings again;
  while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(asked.users.size()))) {
    for (std::size_t i = 0; i < asked.users.size(); ++i) {
      const Pair pair = pair_at(asked, turn++);
      const double value = asked.ratings[random() % asked.ratings.size()].value;
      untimed(state, [&] { store.rate(pair.user, pair.item, value); });
      first.time([&] { ask(store, pair); });
      untimed(state, [&] { again.time([&] { ask(store, pair); }); });
    }
  }
  first.report(state);
  state.counters["same_again_us"] = again.percentile(50);
}

bool add_all() {
  const std::vector<std::pair<std::string, Ask>> queries{
      {"recommend", [](const Store& store, const Pair& of) { keep(store.recommend(of.user)); }},
      {"predict",
       [](const Store& store, const Pair& of) { keep(store.predict(of.user, of.item)); }},
      {"neighbors", [](const Store& store,
                       const Pair& of) { keep(store.neighbors(of.user, pearson_search())); }},
      {"similar", [](const Store& store, const Pair& of) { keep(store.similar(of.item)); }},
      {"audience", [](const Store& store, const Pair& of) { keep(store.audience(of.item)); }}};
  for (const auto& when :
       {std::pair("cold/", &time_cold), std::pair("after_write/", &time_after_write)}) {
    for (const auto& query : queries) {
      add_workload(when.first + query.first, [=](benchmark::State& state, const Dataset& data) {
        when.second(state, data, query.second);
      });
    }
  }
  return true;
}

const bool added = add_all();

}  // namespace
}  // namespace cairn::bench
