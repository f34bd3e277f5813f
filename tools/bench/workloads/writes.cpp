// Writes to a warm copy of the store. Each workload alternates with what it is compared to, so that
// both meet the same disk and the same load, and reports the parts as counters.

#include "tools/bench/rivals/bare_rocks.hpp"
#include "tools/bench/workload.hpp"

#include <random>
#include <thread>

namespace cairn::bench {
namespace {

constexpr std::size_t stream_batch = 1000;
/// In a larger store, only what the drawn users' queries read is cached.
constexpr std::size_t most_ratings_to_warm = 2'000'000;

class LiveStore {
 public:
  explicit LiveStore(const Dataset& data) : data_(&data), store_(data.copy_to(folder_.path())) {
    visit_users(store_, [&](std::string_view user) { users_.emplace_back(user); });
    for (const std::string& user : data.questions().users) ask(user);
    if (store_.stats().ratings > most_ratings_to_warm) return;
    store_.recommend_all({}, [](std::string_view, const std::vector<Pick>&) {});
  }

  // A random user takes the item and value of another's rating, so popular items stay popular.
  std::vector<Rating> draw(std::size_t count) {
    const std::vector<Rating>& models = data_->questions().ratings;
    std::vector<Rating> rows(count);
    for (Rating& row : rows) {
      const Rating& model = models[random_() % models.size()];
      row = {users_[random_() % users_.size()], model.item, model.value};
    }
    return rows;
  }

  void write(std::span<const Rating> rows) {
    Batch batch;
    for (const Rating& row : rows) batch.rate(row.user, row.item, row.value);
    store_.write(batch);
  }

  void ask(const std::string& user) const { keep(store_.recommend(user)); }

 private:
  const Dataset* data_;
  TempFolder folder_;
  Store store_;
  std::vector<std::string> users_;
  std::mt19937_64 random_{1};
};

void time_one_rating(benchmark::State& state, const Dataset& data) {
  LiveStore store(data);
  BareRocks bare;
  Timings put;
  Timings rate;
  Timings first;
  Timings again;
  const auto& users = data.questions().users;
  for (std::size_t turn = 0; state.KeepRunning(); ++turn) {
    auto rows = store.draw(1);
    rows[0].user = users[turn % users.size()];
    put.time([&] { bare.put(rows); });
    rate.time([&] { store.write(rows); });
    first.time([&] { store.ask(rows[0].user); });
    again.time([&] { store.ask(rows[0].user); });
  }
  state.counters["bare_put_us"] = put.percentile(50);
  state.counters["rate_us"] = rate.percentile(50);
  state.counters["first_query_us"] = first.percentile(50);
  state.counters["same_query_again_us"] = again.percentile(50);
}

void time_stream(benchmark::State& state, const Dataset& data) {
  LiveStore store(data);
  BareRocks bare;
  Timings puts;
  Timings ratings;
  while (state.KeepRunning()) {
    const auto rows = store.draw(stream_batch);
    puts.time([&] { bare.put(rows); });
    ratings.time([&] { store.write(rows); });
  }
  state.counters["bare_puts_per_s"] = 1e6 * stream_batch / puts.mean();
  state.counters["ratings_per_s"] = 1e6 * stream_batch / ratings.mean();
  state.counters["share_of_bare"] = puts.mean() / ratings.mean();
}

void time_beside_writer(benchmark::State& state, const Dataset& data, std::size_t batch_size) {
  LiveStore store(data);
  Timings idle;
  Timings busy;
  Timings catching_up;
  const auto pass = [&](Timings& timings) {
    for (const std::string& user : data.questions().users) {
      timings.time([&] { store.ask(user); });
    }
  };
  while (state.KeepRunning()) {
    {
      const std::jthread writer([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) store.write(store.draw(batch_size));
      });
      pass(busy);
    }
    // Idle means that nothing the writer left is still to be paid for.
    pass(catching_up);
    pass(idle);
  }
  state.counters["idle_p99_us"] = idle.percentile(99);
  state.counters["busy_p99_us"] = busy.percentile(99);
  state.counters["p99_ratio"] = busy.percentile(99) / idle.percentile(99);
}

const bool added =
    add_workload("writes/one_rating", time_one_rating) &&
    add_workload("writes/stream", time_stream) &&
    add_workload("writes/queries_beside_ratings",
                 [](auto& state, const auto& data) { time_beside_writer(state, data, 1); }) &&
    add_workload("writes/queries_beside_stream", [](auto& state, const auto& data) {
      time_beside_writer(state, data, stream_batch);
    });

}  // namespace
}  // namespace cairn::bench
