#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "tests/support/checks.hpp"
#include "tests/support/random_ratings.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

using Worths = std::map<std::string, double>;

Worths worths_of(const Store& store, std::string_view user) {
  Worths worths;
  for (const Rating& rating : store.ratings_by(user))
    worths[rating.item] = std::pow(rating.value / 5, 0.25);
  return worths;
}

// Ridge regression by coordinate descent, which shares nothing with conjugate gradients.
Worths fitted_profile(const Store& store, const std::string& user, const Rule& rule) {
  const std::vector<Neighbor> peers = store.neighbors(user, {.count = *rule.k});
  Worths target = worths_of(store, user);
  std::vector<Worths> profiles;
  profiles.reserve(peers.size());
  for (const Neighbor& peer : peers) profiles.push_back(worths_of(store, peer.id));
  std::vector<double> weights(peers.size());
  Worths fitted;
  for (int sweep = 0; sweep < 300; ++sweep) {
    for (std::size_t i = 0; i < peers.size(); ++i) {
      double curvature =
          *rule.ridge / std::pow(peers[i].similarity / peers[0].similarity, *rule.sharpness);
      double slope = -curvature * weights[i];
      for (const auto& [item, worth] : profiles[i]) {
        slope += worth * (target[item] - fitted[item]);
        curvature += worth * worth;
      }
      weights[i] += slope / curvature;
      for (const auto& [item, worth] : profiles[i]) fitted[item] += worth * slope / curvature;
    }
  }
  return fitted;
}

TEST_CASE("a refitted list is the ridge regression on the asker's profile, and explains itself") {
  const Scale scale = Scale::interval(1, 5);
  TempStore store(scale, RandomRatings(scale, {.users = 80, .items = 60}, 3).ratings(900));
  const Rule rule{.k = 20, .sharpness = 2, .refit = 40, .ridge = 5, .explain = true};
  for (const std::string user : {"u1", "u2", "u3"}) {
    const Worths expected = fitted_profile(store.store, user, rule);
    for (const Pick& pick : store->recommend(user, {.count = 5, .rule = rule})) {
      CHECK(pick.score == doctest::Approx(expected.at(pick.item)).epsilon(1e-5));
      double total = pick.because.remainder;
      for (const auto& part : pick.because.parts) total += part.amount;
      CHECK_FALSE(pick.because.parts.empty());
      CHECK(total == doctest::Approx(pick.score));
    }
  }
}

TEST_CASE("a refitted list does not depend on the order of arrival") {
  const Scale scale = Scale::unary();
  TempStore first(scale, RandomRatings(scale, {.users = 700, .items = 40}, 5).ratings(2000));
  std::vector<Rating> shuffled = all_ratings(first.store);
  std::ranges::shuffle(shuffled, std::mt19937(1));
  TempStore second(scale, shuffled);
  const ListOptions options{.rule = {.refit = 6}};
  for (const char* user : {"u1", "u2", "u3", "u4"}) {
    check_same(first->recommend(user, options), second->recommend(user, options));
  }
}

TEST_CASE("a visitor who gives a film the lowest rating does not get its fans' list") {
  // Enough users for the hedge to be at work.
  std::vector<Rating> ratings;
  for (int number = 0; number < 800; ++number) {
    const std::string user = "u" + std::to_string(number);
    const bool is_fan = number % 4 != 0;
    ratings.push_back({user, "Alien", is_fan ? 5.0 : 1.0});
    ratings.push_back({user, is_fan ? "Aliens" : "Amelie", 5});
  }
  TempStore store(Scale::interval(1, 5), ratings);
  CHECK(store->recommend(Profile{{"Alien", 5}}).front().item == "Aliens");
  CHECK(store->recommend(Profile{{"Alien", 1}}).front().item == "Amelie");
}

}  // namespace
}  // namespace cairn::test
