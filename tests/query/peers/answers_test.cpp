#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/checks.hpp"
#include "tests/support/random_ratings.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

const std::vector<Rule> rules{{}, {.preset = Preset::textbook}};
const std::vector<Rule> methods{
    {}, {.preset = Preset::textbook}, {.method = Method::item}, {.method = Method::unified}};

std::vector<Rating> crowd() {
  return RandomRatings(stars, {.users = 400, .items = 80}, 7).ratings(6000);
}

TempStore films() {
  return TempStore(
      stars, table({"Alien", "Heat", "Ran", "Up", "Zulu"}, {{"ann", {5, 2, gap, gap, gap}},
                                                            {"bob", {5, 1, 4, gap, gap}},
                                                            {"cy", {gap, gap, gap, 4, 5}},
                                                            {"dee", {gap, gap, gap, gap, 5}}}));
}

TEST_CASE("a profile finds what the same ratings find when stored") {
  TempStore store(stars, crowd());
  const Profile profile = profile_of(store->ratings_by("u1"));
  for (const auto similarity : {Similarity::agreement, Similarity::pearson, Similarity::cosine,
                                Similarity::pearson_pairwise, Similarity::cosine_full}) {
    const ListOptions options{.count = 400, .rule = {.similarity = similarity}};
    auto found = store->neighbors(profile, options);
    CHECK(std::erase_if(found, [](const Neighbor& neighbor) { return neighbor.id == "u1"; }) == 1);
    check_same(found, store->neighbors("u1", options));
  }
  const ListOptions textbook{.rule = {.preset = Preset::textbook}};
  check_same(store->recommend(profile, textbook), store->recommend("u1", textbook));
  for (const Pick& unrated : store->recommend("u1")) {
    check_same(store->predict(profile, unrated.item), store->predict("u1", unrated.item));
  }
}

TEST_CASE("a profile without values is at the top of the scale") {
  auto store = films();
  check_same(store->recommend(Profile{{"Alien"}}), store->recommend(Profile{{"Alien", 5}}));
  CHECK(ids(store->neighbors(Profile{{"Alien"}})) == "ann bob");
}

TEST_CASE("batches of queries answer as single ones do, in order") {
  TempStore store(stars, crowd());
  for (const Rule& rule : methods) {
    const ListOptions options{.rule = rule};
    std::vector<std::string> users;
    store->recommend_all(options, [&](std::string_view user, const std::vector<Pick>& picks) {
      users.emplace_back(user);
      check_same(picks, store->recommend(user, options));
    });
    CHECK(users.size() == store->stats().users);
    CHECK(std::ranges::is_sorted(users));

    // A few pairs name an unknown user or item.
    std::vector<Pair> pairs;
    for (const Rating& row : RandomRatings(stars, {.users = 420, .items = 200}, 8).ratings(1500)) {
      pairs.push_back({row.user, row.item});
    }
    const auto estimates = store->predict(pairs, rule);
    REQUIRE(estimates.size() == pairs.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      check_same(estimates[i], store->predict(pairs[i].user, pairs[i].item, rule));
    }
  }
}

TEST_CASE("the peers of all users and items are those of each, in order") {
  TempStore store(stars, crowd());
  for (const Rule& rule : rules) {
    const ListOptions options{.rule = rule};
    std::vector<std::string> users;
    store->neighbors_all(options, [&](std::string_view user, const std::vector<Neighbor>& found) {
      check_same(found, store->neighbors(users.emplace_back(user), options));
    });
    CHECK(users.size() == store->stats().users);
    CHECK(std::ranges::is_sorted(users));

    std::vector<std::string> items;
    store->similar_all(options, [&](std::string_view item, const std::vector<Neighbor>& found) {
      check_same(found, store->similar(items.emplace_back(item), options));
    });
    CHECK(items.size() == store->stats().items);
    CHECK(std::ranges::is_sorted(items));
  }
}

TEST_CASE("a tied vote goes to the higher value") {
  TempStore store(stars, table({"a", "b"}, {{"u1", {3, gap}}, {"u2", {3, 2}}, {"u3", {3, 4}}}));
  CHECK(store->predict("u1", "b", {.similarity = Similarity::msd, .vote = true}).value == 4);
}

TEST_CASE("three thirds of a vote tie with a whole one") {
  for (const double many : {2, 4}) {
    std::vector<Rating> ratings{
        {"u", "a", 3}, {"u", "b", 3}, {"twin", "a", 3}, {"twin", "b", 6 - many}};
    for (const char* user : {"x", "y", "z"}) {
      ratings.insert(ratings.end(), {{user, "b", many}, {user, "c", 3}});
    }
    CHECK(TempStore(stars, ratings)
              ->predict("u", "b", {.similarity = Similarity::jaccard, .vote = true})
              .value == 4);
  }
}

TEST_CASE("an unknown item has no similar items, and active users for an audience") {
  auto store = films();
  CHECK(store->similar("Nothing").empty());
  const auto audience = store->audience("Nothing", {.count = 2});
  REQUIRE(ids(audience) == "bob cy");
  CHECK(audience[0].source == Source::popular);
}

TEST_CASE("a short list is the start of a long one") {
  TempStore store(stars, crowd());
  for (const Rule& rule : rules) {
    auto longer = store->recommend("u2", {.count = 50, .rule = rule});
    longer.resize(5);
    check_same(store->recommend("u2", {.count = 5, .rule = rule}), longer);
  }
}

TEST_CASE("popular items fill a list, and are marked") {
  auto store = films();
  for (const Rule& rule : rules) {
    const auto picks = store->recommend("ann", {.rule = rule});
    REQUIRE(ids(picks) == "Ran Zulu Up");
    CHECK(picks[0].source == Source::neighbors);
    CHECK(picks[1].source == Source::popular);
    CHECK(picks[2].source == Source::popular);
  }
}

TEST_CASE("an unknown user gets popular items and no neighbours") {
  auto store = films();
  const Profile empty;
  const Profile unknown_items{{"Nothing", 3}};
  for (const Target target : {Target("Ann"), Target(empty), Target(unknown_items)}) {
    const auto picks = store->recommend(target, {.count = 2});
    REQUIRE(ids(picks) == "Alien Zulu");
    CHECK(picks[0].source == Source::popular);
    CHECK(store->neighbors(target).empty());
    CHECK(store->trace(target).cases.empty());
  }
}

TEST_CASE("an estimate with no peers falls back, and is marked") {
  auto store = films();
  const reference::Matrix matrix(stars, all_ratings(store.store));
  for (const Rule& rule : rules) {
    CHECK(store->predict("ann", "Zulu", rule).source == Source::baseline);
    for (const char* user : {"ann", "nobody"}) {
      check_estimates(store.store, matrix, user, {"Zulu", "Nothing"}, rule);
    }
  }
  CHECK(store->predict("ann", "Zulu", {.preset = Preset::textbook}).value == 3.5);
}

TEST_CASE("an empty store answers") {
  TempStore store(stars);
  CHECK(store->neighbors(Profile{{"Alien"}}).empty());
  CHECK(store->similar("Alien").empty());
  CHECK(store->audience("Alien").empty());
  for (const Rule& rule : methods) {
    CHECK(store->recommend("ann", {.rule = rule}).empty());
    const Estimate estimate = store->predict("ann", "Alien", rule);
    CHECK(estimate.source == Source::baseline);
    CHECK(estimate.value >= stars.low());
    CHECK(estimate.value <= stars.high());
  }
}

TEST_CASE("a user is not their own peer") {
  auto store = films();
  const Rule rule{.preset = Preset::textbook, .k = 1, .center = Center::none};
  CHECK(store->predict("ann", "Heat", rule).value == doctest::Approx(1));
}

TEST_CASE("zero is a rating, and a zero denominator gives zero") {
  TempStore store(Scale::interval(0, 10), table({"a", "b"}, {{"u1", {0, gap}}, {"u2", {1, 0}}}));
  const auto found =
      store->neighbors("u1", {.rule = {.similarity = Similarity::cosine, .negative = true}});
  REQUIRE(ids(found) == "u2");
  CHECK(found[0].similarity == 0);
  CHECK(found[0].common == 1);
  CHECK(std::isfinite(store->predict("u1", "b", {.negative = true}).value));
}

TEST_CASE("someone who hated a film is not matched with its fans") {
  TempStore store(stars, table({"a"}, {{"u1", {1}}, {"u2", {5}}, {"u3", {1}}}));
  CHECK(ids(store->neighbors("u1")) == "u3");
}

TEST_CASE("a lone 5 does not beat fifty ratings near it") {
  std::vector<Rating> ratings{{"0", "lone", 5}};
  for (int user = 0; user < 50; ++user) {
    ratings.push_back({std::to_string(user), "shared", 5});
    ratings.push_back({std::to_string(user), "loved", user % 5 < 3 ? 5.0 : 4.0});
  }
  CHECK(ids(TempStore(stars, ratings)->recommend(Profile{{"shared"}})) == "loved lone");
}

}  // namespace
}  // namespace cairn::test
