#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "tests/support/checks.hpp"
#include "tests/support/random_ratings.hpp"
#include "tests/support/random_rules.hpp"
#include "tests/support/stores.hpp"
#include "tests/support/tastes.hpp"

namespace cairn::test {
namespace {

double score_in(const std::vector<Pick>& list, std::string_view item) {
  const auto found = std::ranges::find(list, item, &Pick::item);
  return found != list.end() && found->source == Source::neighbors ? found->score : 0;
}

TEST_CASE("the fit and the vote follow their formula on every kind of scale") {
  for (const Scale& scale :
       {stars, Scale::unary(), Scale::binary(), Scale::counts(), Scale::continuous(-10, 10, 0.5)}) {
    INFO("scale ", scale.to_string());
    TempStore store(scale, RandomRatings(scale, {.users = 90, .items = 200}, 3).ratings(3000));
    const reference::Matrix matrix(scale, all_ratings(store.store));
    const Profile visitor{{"i40"}};
    for (const Rule& rule :
         {Rule{}, Rule{.preset = Preset::quick, .k = 30}, Rule{.refit = 0},
          Rule{.k = 20, .sharpness = 2, .novelty = 0.4, .refit = 40, .ridge = 5}}) {
      INFO(described(rule));
      for (const Target asker : {Target("u1"), Target("u2"), Target(visitor)}) {
        check_list(store.store, matrix, asker, {.count = 15, .rule = rule});
      }
      check_audience(store.store, matrix, "i30", {.count = 15, .rule = rule});
    }
  }
}

TEST_CASE("the fit does not depend on which items an import has gathered into rows") {
  // Over two blocks of items, numbered by popularity in one store and by arrival in the other.
  TempStore first(stars, RandomRatings(stars, {.users = 300, .items = 12'000}, 5).ratings(20'000));
  std::vector<Rating> shuffled = all_ratings(first.store);
  std::ranges::shuffle(shuffled, std::mt19937(1));
  TempStore second(stars);
  second->write(batch_of(shuffled));
  for (const Rule& rule : {Rule{}, Rule{.refit = 6}, Rule{.preset = Preset::quick}}) {
    for (const char* user : {"u1", "u2", "u3", "u4"}) {
      const ListOptions options{.count = 50, .rule = rule};
      check_same(first->recommend(user, options), second->recommend(user, options));
    }
  }
}

TEST_CASE("the fit does not count ten copies of a peer ten times") {
  std::vector<Rating> ratings{{"jo", "b"}, {"jo", "liked by one"}};
  for (int copy = 0; copy < 10; ++copy) {
    ratings.push_back({"copy" + std::to_string(copy), "a"});
    ratings.push_back({"copy" + std::to_string(copy), "liked by copies"});
  }
  TempStore store(Scale::unary(), ratings);
  const auto lead = [&](const Rule& rule) {
    const auto list = store->recommend(Profile{{"a"}, {"b"}}, {.rule = rule});
    return score_in(list, "liked by copies") / score_in(list, "liked by one");
  };
  CHECK(lead({}) < lead({.refit = 0}) / 2);
}

TEST_CASE("the lowest rating gives no support, under any method or fallback") {
  std::vector<Rating> ratings{{"fan", "Good", 5}, {"fan", "Seen", 5}};
  for (int number = 0; number < 6; ++number) {
    ratings.push_back({"u" + std::to_string(number), "Bad", 1});
    ratings.push_back({"u" + std::to_string(number), "Seen", 5});
  }
  TempStore store(stars, ratings);
  CHECK(ids(store->recommend("stranger")) == "Seen Good Bad");
  for (const Rule& rule : {Rule{}, Rule{.preset = Preset::quick}, Rule{.method = Method::item},
                           Rule{.method = Method::unified}, Rule{.similarity = Similarity::jaccard},
                           Rule{.method = Method::item, .similarity = Similarity::jaccard}}) {
    INFO(described(rule));
    const auto list = store->recommend(Profile{{"Seen", 5}}, {.rule = rule});
    CHECK(ids(list) == "Good Bad");
    CHECK(list.back().source == Source::popular);
  }
}

TEST_CASE("an item that was given the lowest rating does not lead to its like") {
  TempStore store(stars, table({"Saw", "Saw2", "Up"}, {{"bob", {5, 5, gap}},
                                                       {"cy", {gap, gap, 5}},
                                                       {"di", {gap, gap, 5}},
                                                       {"ann", {1, gap, gap}}}));
  for (const Method method : {Method::user, Method::item, Method::unified}) {
    const auto list = store->recommend("ann", {.rule = {.method = method}});
    CHECK(ids(list) == "Up Saw2");
    CHECK(list.back().source == Source::popular);
  }
}

TEST_CASE("a reason shows its rating, and is never a dislike") {
  TempStore store(stars, table({"Alien", "Cats", "Heat"},
                               {{"ann", {5, 2, gap}}, {"bob", {4, 2, 5}}, {"cy", {5, 1, 2}}}));
  const auto reasons = [&](Target asker, const Rule& rule) {
    const Pick pick = store->recommend(asker, {.rule = rule}).front();
    std::map<std::string, std::optional<double>> ratings;
    double total = pick.because.remainder;
    for (const auto& part : pick.because.parts) {
      ratings[part.id] = part.rating;
      total += part.amount;
    }
    CHECK(total == doctest::Approx(pick.score));
    return ratings;
  };
  using Reasons = std::map<std::string, std::optional<double>>;
  CHECK(reasons("ann", {.explain = true}) == Reasons{{"Alien", 5}});
  CHECK(reasons("ann", {.method = Method::item, .explain = true}) == Reasons{{"Alien", 5}});
  CHECK(reasons("ann", {.name_users = true}) == Reasons{{"bob", 5}});
  CHECK(reasons(Profile{{"Alien", 4}, {"Cats", 1}}, {.explain = true}) == Reasons{{"Alien", 4}});
}

TEST_CASE("a reason shows a count as it was given") {
  TempStore store(Scale::counts(), table({"a", "b"}, {{"ann", {37, gap}}, {"bob", {3, 11}}}));
  const auto first_reason = [](const auto& list) { return list.at(0).because.parts.at(0).rating; };
  CHECK(first_reason(store->recommend("ann", {.rule = {.explain = true}})) == 37);
  CHECK(first_reason(store->recommend("ann", {.rule = {.name_users = true}})) == 11);
  CHECK(first_reason(store->audience("b", {.rule = {.explain = true}})) == 37);
}

TEST_CASE("on counts, an item's influence rises with its count") {
  TempStore store(Scale::counts(), table({"a", "like a", "b", "like b"},
                                         {{"bob", {2, 2, gap, gap}}, {"cy", {gap, gap, 2, 2}}}));
  for (const Rule& rule : {Rule{}, Rule{.preset = Preset::quick}, Rule{.method = Method::item}}) {
    double last = 0;
    for (const double plays : {1, 2, 8, 100, 5000}) {
      const auto list = store->recommend(Profile{{"a", plays}, {"b", 2}}, {.rule = rule});
      const double influence = score_in(list, "like a") / score_in(list, "like b");
      CHECK(influence > std::exchange(last, influence));
    }
  }
}

TEST_CASE("a higher novelty gives a less popular list") {
  TempStore store(stars, ratings_with_tastes(300, 1));
  std::size_t last = SIZE_MAX;
  for (const double novelty : {-0.5, 0.0, 0.5, 1.0}) {
    std::size_t raters = 0;
    for (const Pick& pick : store->recommend("u1", {.rule = {.novelty = novelty}})) {
      raters += store->ratings_of(pick.item).size();
    }
    CHECK(raters < std::exchange(last, raters));
  }
}

TEST_CASE("an account that rates everything is nobody's peer") {
  std::vector<Rating> ratings =
      RandomRatings(stars, {.users = 2000, .items = 300}, 1).ratings(4000);
  for (int item = 0; item < 3000; ++item)
    ratings.push_back({"giant", "i" + std::to_string(item), 5});
  TempStore store(stars, ratings);
  for (const char* item : {"i1", "i100", "i2000"}) {
    for (const Pick& pick :
         store->recommend(Profile{{item}}, {.count = 100, .rule = {.name_users = true}})) {
      CHECK(std::ranges::count(pick.because.parts, "giant", &Explanation::Part::id) == 0);
    }
  }
  CHECK(store->recommend(Profile{{"i2000"}}).front().source == Source::popular);
}

TEST_CASE("a visitor who gives a film the lowest rating does not get its fans' list") {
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
