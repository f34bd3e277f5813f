// Each rule of time against its plain reference, under random writes, deletes and expiry.

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "tests/query/times/plain_times.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/random_ratings.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

using doctest::Approx;
using Scores = PlainTimes::Scores;

Scores scores_of(const std::vector<Pick>& picks, Source source) {
  Scores scores;
  for (const Pick& pick : picks) {
    if (pick.source == source) scores[pick.item] = pick.score;
  }
  return scores;
}

void check_near(const Scores& actual, const Scores& expected, double tolerance) {
  CHECK(actual.size() == expected.size());
  for (const auto& [item, score] : actual) {
    const auto wanted = expected.find(item);
    REQUIRE(wanted != expected.end());
    CHECK(score == Approx(wanted->second).epsilon(tolerance).scale(0.01));
  }
}

class Exercise {
 public:
  struct Shape {
    RandomRatings::Shape ids;
    std::size_t rows_at_start;
    std::size_t times_a_day;  ///< So few that many ratings tie.
  };

  Exercise(const Scale& scale, Shape shape, std::size_t cache_bytes)
      : shape_(shape),
        counts_(scale.kind() == Scale::Kind::counts),
        random_(scale, shape.ids, 7),
        plain_(scale),
        store_(Store::open(
            folder_.path(),
            {.scale = scale, .cache_bytes = cache_bytes, .durability = Durability::unsynced})) {}

  void run(int rounds) {
    load(shape_.rows_at_start);
    for (int round = 0; round < rounds; ++round) {
      CAPTURE(round);
      if (round % 3 == 2) today_ += day * static_cast<Time>(1 + random_.below(3));
      if (round % 11 == 10) load(100);
      if (round % 7 == 6) expire();
      write(round % 2 == 0 ? 1 : shape_.rows_at_start / 30);
      if (round % 5 == 4) unrate_latest();
      check_answers();
    }
    CHECK(store_.verify().faults.empty());
    check_against_fresh_store();
  }

 private:
  Rating row() {
    Rating made{random_.user(), random_.item(), random_.value()};
    if (counts_)
      made.value = static_cast<double>(1 + random_.below(5)) * (random_.below(5) == 0 ? -1 : 1);
    const auto days_ago = static_cast<Time>(random_.below(1 + random_.below(40)));
    const auto seconds = static_cast<Time>(random_.below(shape_.times_a_day) * 25);
    if (random_.below(20) > 0) made.time = today_ - (days_ago * day) + seconds;
    return made;
  }

  void add_row(Batch& batch, const Rating& made) const {
    counts_ ? batch.add_row(made) : batch.put(made);
  }

  void load(std::size_t count) {
    std::vector<Rating> rows(count);
    std::ranges::generate(rows, [&] { return row(); });
    Bulk bulk = counts_ ? Bulk::of_events() : Bulk();
    for (const Rating& made : rows) bulk.add(made.user, made.item, made.value, made.time);
    store_.load(std::move(bulk));
    if (counts_)
      std::ranges::stable_partition(rows, [](const Rating& made) { return made.value > 0; });
    Batch batch;
    for (const Rating& made : rows) add_row(batch, made);
    plain_.write(batch);
  }

  void write(std::size_t count) {
    Batch batch;
    while (batch.changes().size() < count) {
      const std::size_t lot = random_.below(400);
      const Rating made = row();
      if (lot < 330) add_row(batch, made);
      if (lot >= 330 && lot < 390) batch.unrate(made.user, made.item);
      if (lot >= 390 && lot < 398) batch.forget_user(made.user);
      if (lot == 398 && made.item != "i0") batch.forget_item(made.item);
      if (lot == 399 && made.item != "i0") batch.merge_item(made.item, random_.item());
    }
    store_.write(batch);
    plain_.write(batch);
  }

  // More than the spare raters that are cached with an item.
  void unrate_latest() {
    std::vector<Rating> ratings = store_.ratings_of("i0");
    std::ranges::stable_sort(ratings, std::greater(), &Rating::time);
    Batch batch;
    for (std::size_t i = 0; i < ratings.size() / 8; ++i) batch.unrate(ratings[i].user, "i0");
    store_.write(batch);
    plain_.write(batch);
  }

  void expire() {
    const Time before = today_ - (30 * day) + 30;
    store_.expire(before);
    plain_.expire(before);
  }

  void check_trend(const std::string& user, std::optional<double> half_life) {
    const Scores factors = plain_.trend_factors(half_life.value_or(7));
    const Source source = store_.has_user(user) ? Source::neighbors : Source::popular;
    Scores expected =
        scores_of(store_.recommend(user, {.count = 100, .rule = {.trend = 0}}), source);
    for (auto& [item, score] : expected) score *= factors.at(item);
    check_near(
        scores_of(store_.recommend(user, {.count = 100, .rule = {.trend = half_life}}), source),
        expected, 1e-3);
  }

  void check_next(const std::string& user, const Profile& basket, const Rule& rule) {
    const Scores expected = plain_.next(user, basket, rule);
    if (expected.empty()) return;
    ListOptions options{.count = 100, .rule = rule, .include_rated = true};
    options.rule.explain = true;
    const std::vector<Pick> picks = store_.next({user, basket}, options);
    check_near(scores_of(picks, Source::neighbors), expected, 3e-3);
    for (const Pick& pick : picks) {
      // The asker's items are the only reasons, and a basket alone has few enough to name them all.
      if (pick.source == Source::neighbors && user.empty())
        CHECK(pick.because.remainder == Approx(0));
    }
  }

  void check_answers() {
    REQUIRE(all_ratings(store_) == plain_.ratings());
    for (const int window : {1, 7}) {
      const Rule rule{.window = static_cast<std::size_t>(window)};
      check_near(scores_of(store_.trending({.count = 100, .rule = rule}), Source::popular),
                 plain_.trending(window), 1e-9);
    }
    check_trend("stranger", {});
    check_trend(random_.user(), 2.5);
    const Rule usual{.k = 300, .reach = 20, .backward = 0.5, .fade = 1, .repeat = 1.5};
    check_next(random_.user(), {}, usual);
    check_next("", {{"i1"}, {"unknown"}, {"i0"}}, usual);
    check_next(random_.user(), {{random_.item(), counts_ ? 1 : random_.value()}},
               {.k = 25, .reach = 2, .backward = 0.1, .fade = 0.5, .repeat = 0});
  }

  void check_against_fresh_store() {
    std::vector<Rating> events = plain_.events();
    std::ranges::shuffle(events, std::mt19937(1));  // NOLINT(cert-*): the test is seeded.
    Batch batch;
    for (const Rating& event : events) add_row(batch, event);
    TempStore fresh(store_.scale());
    fresh->write(batch);
    check_same(fresh->trending(), store_.trending());
    for (int i = 0; i < 10; ++i) {
      const std::string user = random_.user();
      check_same(fresh->recommend(user), store_.recommend(user));
      check_same(fresh->next(user, {.include_rated = true}),
                 store_.next(user, {.include_rated = true}));
    }
  }

  Shape shape_;
  bool counts_;
  Time today_ = some_day;
  RandomRatings random_;
  PlainTimes plain_;
  TempFolder folder_;
  Store store_;
};

constexpr std::size_t large_cache = std::size_t{64} << 20U;

TEST_CASE("ratings with times follow the plain rules") {
  Exercise(Scale::interval(1, 5), {{.users = 40, .items = 40}, 600, 4}, large_cache).run(30);
}

TEST_CASE("counts with returns follow the plain rules, in a cache that holds almost nothing") {
  Exercise(Scale::counts(), {{.users = 30, .items = 25}, 900, 6}, 4096).run(30);
}

TEST_CASE("items with more raters than `next` takes follow the plain rules") {
  Exercise(Scale::interval(1, 5), {{.users = 700, .items = 6}, 2400, 1}, large_cache).run(12);
}

}  // namespace
}  // namespace cairn::test
