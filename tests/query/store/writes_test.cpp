#include <doctest/doctest.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

Time now() { return std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()); }

/// However two ratings of one pair arrive, `winner` is what stays.
void check_winner(const Rating& first, const Rating& second, const Rating& winner) {
  TempStore store(Scale::interval(1, 5));
  const auto by = [](const char* user, Rating rating) {
    rating.user = user;
    return rating;
  };
  const auto write = [&](const std::vector<Rating>& rows) { store->write(batch_of(rows)); };
  const auto load = [&](const std::vector<Rating>& rows) { store->load(bulk_of(rows)); };

  load({by("one load", first), by("one load", second), by("two loads", first),
        by("load then batch", first)});
  write({by("one batch", first), by("one batch", second), by("two batches", first),
         by("load then batch", second), by("batch then load", first)});
  write({by("two batches", second)});
  load({by("two loads", second), by("batch then load", second)});

  CHECK(store->stats().ratings == 6);
  CHECK(store->stats().entities == 1);
  for (const Rating& rating : all_ratings(store.store)) {
    CAPTURE(rating.user);
    CHECK(rating.value == winner.value);
    CHECK(rating.time == winner.time);
  }
}

TEST_CASE("the later arrival wins, unless both have times and its time is older") {
  const auto rating = [](double value, std::optional<Time> time) {
    return Rating{"", "Alien", value, time};
  };
  check_winner(rating(5, 2), rating(1, 1), rating(5, 2));
  check_winner(rating(5, 1), rating(1, 2), rating(1, 2));
  check_winner(rating(5, 2), rating(1, 2), rating(1, 2));
  check_winner(rating(5, 2), rating(1, {}), rating(1, {}));
  check_winner(rating(5, {}), rating(1, 1), rating(1, 1));
  check_winner(rating(5, {}), rating(1, {}), rating(1, {}));
  check_winner(rating(5, 0), rating(1, -1), rating(5, 0));
}

TEST_CASE("a rating given no time always wins and is stamped now") {
  const Time start = now();
  const std::vector<Rating> old_log{{"ann", "Alien", 1, start - 100}};
  TempStore store(Scale::interval(1, 5), old_log);
  store->rate("ann", "Alien", 2, start + 1'000'000);
  store->rate("ann", "Alien", 5);
  CHECK(store->load(bulk_of(old_log)).outdated == 1);

  const Rating kept = store->ratings_by("ann").at(0);
  CHECK(kept.value == 5);
  CHECK(kept.time.value() >= start - 1);
  CHECK(kept.time.value() <= now());
}

TEST_CASE("unrate leaves no trace") {
  TempStore store(Scale::interval(1, 5));
  store->rate("ann", "Alien", 5, 100);
  CHECK(store->unrate("ann", "Alien"));
  CHECK_FALSE(store->unrate("ann", "Alien"));
  CHECK_FALSE(store->has_user("ann"));
  CHECK_FALSE(store->has_item("Alien"));
  CHECK(store->recommend("bob").empty());
  check_contents(store.store, Model(store->scale()));

  store->rate("ann", "Alien", 1, 50);
  CHECK(store->ratings_by("ann") == std::vector<Rating>{{"ann", "Alien", 1, 50}});
}

TEST_CASE("a batch applies its changes in order") {
  TempStore store(Scale::interval(1, 5));
  store->write(Batch()
                   .rate("ann", "Alien", 5, 100)
                   .unrate("ann", "Alien")
                   .rate("ann", "Alien", 2, 50)
                   .rate("bob", "Heat", 3)
                   .unrate("bob", "Heat"));
  CHECK(all_ratings(store.store) == std::vector<Rating>{{"ann", "Alien", 2, 50}});
  CHECK_FALSE(store->has_user("bob"));
}

TEST_CASE("a new user's ratings answer at once, and count for others") {
  TempStore store(Scale::interval(1, 5), table({"Alien", "Heat"}, {{"ann", {5, 4}}}));
  CHECK(store->recommend("ann").empty());

  store->rate("bob", "Alien", 5);
  store->rate("bob", "Ran", 5);
  CHECK(ids(store->recommend("bob")) == "Heat");
  CHECK(ids(store->recommend("ann")) == "Ran");
  CHECK(store->recommend("ann").at(0).source == Source::neighbors);
}

TEST_CASE("queries beside a writer see whole batches") {
  TempStore store(Scale::interval(1, 5));
  const auto both_rate = [](int round) {
    const std::string item = std::to_string(round);
    return Batch().rate("ann", item, 1 + (round % 5)).rate("bob", item, 1 + (round % 5));
  };
  store->write(both_rate(0));

  constexpr int rounds = 200;
  std::atomic<bool> done = false;
  const std::jthread writer([&] {
    for (int round = 1; round < rounds; ++round) store->write(both_rate(round));
    done = true;
  });
  // Between batches the two users are twins.
  const ListOptions options{.rule = {.similarity = Similarity::cosine_full}};
  while (!done) {
    REQUIRE(store->neighbors("ann", options).at(0).similarity == doctest::Approx(1));
    REQUIRE(store->recommend("bob").empty());
  }
  CHECK(store->neighbors("ann", options).at(0).common == rounds);
}

}  // namespace
}  // namespace cairn::test
