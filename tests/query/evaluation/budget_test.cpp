#include "tests/support/checks.hpp"
#include "tests/support/random_ratings.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>

namespace cairn::test {
namespace {

/// Without times, so that the split is random and `next` is left out.
std::vector<Rating> undated(RandomRatings::Shape shape, std::size_t count, std::uint64_t seed) {
  std::vector<Rating> ratings = RandomRatings(stars, shape, seed).ratings(count);
  for (Rating& rating : ratings) rating.time.reset();
  return ratings;
}

TEST_CASE("a sample tests fewer users and ratings, learns from as many, and says so") {
  TempStore store(stars, undated({1000, 100}, 15'000, 1));
  const Evaluation whole = store->evaluate();
  CHECK(whole.notes.empty());
  const Evaluation part = store->evaluate({.sample = 100});
  CHECK(part.training_ratings == whole.training_ratings);
  CHECK(part.test_users == doctest::Approx(100).epsilon(0.3));
  CHECK(part.test_ratings == doctest::Approx(500).epsilon(0.2));
  CHECK(*part.scorecards[0].all.rmse ==
        doctest::Approx(*whole.scorecards[0].all.rmse).epsilon(0.1));
  CHECK(part.notes.at(0).starts_with("tested on a sample"));
  CHECK(store->evaluate({.sample = SIZE_MAX}).test_ratings == whole.test_ratings);
}

TEST_CASE("a budget too short to copy the store tunes on some of its users, and says so") {
  TempStore store(stars);
  Bulk ratings;
  for (int i = 0; i < 400'000; ++i) {
    ratings.add(std::to_string(i / 20), std::to_string(i % 211), 1 + (i % 7 % 5));
  }
  store->load(std::move(ratings));
  const Tuning tuning = store->tune({.budget = std::chrono::milliseconds(1)});
  CHECK(tuning.evaluation.training_ratings == doctest::Approx(0.8 * 200'000).epsilon(0.05));
  CHECK(tuning.evaluation.notes.at(0).find("50% of the users") != std::string::npos);
}

TEST_CASE("a rule that is saved during a search is kept, and the other half is still tuned") {
  TempStore store(stars, undated({50, 80}, 700, 3));
  const Settings poor{Rule{.k = 1, .novelty = 1}, Rule{.k = 1, .center = Center::none}};
  store->save_settings(poor);
  const Rule chosen{.k = 2, .novelty = 1};
  const Tuning tuning = store->tune({.progress = [&](double) {
    if (store->settings() == poor) store->save_settings({chosen, poor.ratings});
  }});
  CHECK(tuning.lists.best_score > tuning.lists.current_score);
  CHECK_FALSE(tuning.lists.improved);
  CHECK(tuning.ratings.improved);
  CHECK(store->settings() == Settings{chosen, tuning.ratings.best});
}

}  // namespace
}  // namespace cairn::test
