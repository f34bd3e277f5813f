#include <doctest/doctest.h>

#include <algorithm>

#include "tests/support/random_ratings.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

std::vector<Rule> latent_rules() {
  return {{.method = Method::svd, .dimensions = 6},
          {.method = Method::svd, .dimensions = 6, .reduce = Reduce::users},
          {.method = Method::pca,
           .dimensions = 6,
           .covariance = Entries::observed,
           .project = Entries::observed},
          {.method = Method::mf, .dimensions = 6}};
}

// Half stars, so that a level is not mistaken for a value.
TempStore half_stars() {
  const Scale scale = Scale::interval(0.5, 5, 0.5);
  return TempStore(scale, RandomRatings(scale, {.users = 60, .items = 40}, 3).ratings(1500));
}

std::string unrated_by_u0(const Store& store) { return store.recommend("u0").at(0).item; }

TEST_CASE("a stored latent model answers as a live one does, after reopening too") {
  for (const Rule& rule : latent_rules()) {
    TempStore stored = half_stars();
    const std::string item = unrated_by_u0(stored.store);
    const Estimate live = stored->predict("u0", item, rule);
    REQUIRE(live.source == Source::neighbors);
    CHECK(live.lag == std::nullopt);

    CHECK(stored->precompute(rule).dimensions == 6);
    const Store reopened = Store::open(stored.folder.path(), {.mode = OpenMode::read_only});
    for (const Estimate& estimate :
         {stored->predict("u0", item, rule), reopened.predict("u0", item, rule)}) {
      CHECK(estimate.value == doctest::Approx(live.value).epsilon(1e-6));
      CHECK(estimate.lag == 0U);
    }
  }
}

TEST_CASE("a stored latent model answers a new user at once") {
  for (const Rule& rule : latent_rules()) {
    TempStore stored = half_stars();
    stored->precompute(rule);
    const std::string item = unrated_by_u0(stored.store);
    std::vector<Rating> copied = stored->ratings_by("u0");
    for (Rating& rating : copied) rating.user = "new";
    stored->write(batch_of(copied));

    const Estimate estimate = stored->predict("new", item, rule);
    CHECK(estimate.source == Source::neighbors);
    CHECK(estimate.lag == copied.size());
    CHECK(estimate.value == doctest::Approx(stored->predict("u0", item, rule).value));
    CHECK(estimate.value == doctest::Approx(stored->predict(profile_of(copied), item, rule).value));
  }
}

TEST_CASE("a stored latent model never shows a user or an item that is gone") {
  for (const Method method : {Method::svd, Method::pca, Method::mf}) {
    TempStore stored = half_stars();
    const ListOptions all{.count = 100, .rule = {.method = method}};
    stored->precompute(all.rule);
    const std::string user = stored->neighbors("u0", all).at(0).id;
    const std::string item = stored->recommend("u0", all).at(0).item;
    Batch removal;
    for (const Rating& rating : stored->ratings_by(user)) removal.unrate(user, rating.item);
    for (const Rating& rating : stored->ratings_of(item)) removal.unrate(rating.user, item);
    stored->write(removal);

    const auto neighbors = stored->neighbors("u0", all);
    CHECK(neighbors.at(0).lag > 0U);
    CHECK(std::ranges::count(neighbors, user, &Neighbor::id) == 0);
    CHECK(std::ranges::count(stored->recommend("u0", all), item, &Pick::item) == 0);
  }
}

TEST_CASE("mf lists an item at its estimate") {
  TempStore stored = half_stars();
  const Rule rule{.method = Method::mf, .clip = false};
  const std::vector<Pick> picks = stored->recommend("u0", {.count = 5, .rule = rule});
  REQUIRE(picks.size() == 5);
  for (const Pick& pick : picks) {
    CHECK(pick.score == doctest::Approx(stored->predict("u0", pick.item, rule).value));
  }
}

}  // namespace
}  // namespace cairn::test
