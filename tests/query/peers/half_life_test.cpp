#include <doctest/doctest.h>

#include <map>

#include "tests/support/checks.hpp"
#include "tests/support/random_ratings.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

constexpr Time day = 86'400;

/// Spread over a hundred days. One in ten has no time.
std::vector<Rating> dated_ratings(const Scale& scale) {
  RandomRatings random(scale, {.users = 30, .items = 40}, 5);
  std::map<std::pair<std::string, std::string>, Rating> distinct;
  for (Rating rating : random.ratings(500)) {
    rating.time.reset();
    if (random.below(10) > 0) rating.time = static_cast<Time>(random.below(100 * day));
    distinct[{rating.user, rating.item}] = rating;
  }
  std::vector<Rating> ratings;
  ratings.reserve(distinct.size());
  for (const auto& [pair, rating] : distinct) ratings.push_back(rating);
  return ratings;
}

Rule fading(Rule rule) {
  rule.half_life = 30;
  return rule;
}

TEST_CASE("a half-life answers as the reference does") {
  for (const Scale& scale : {Scale::interval(1, 5), Scale::interval(1, 40)}) {
    const auto ratings = dated_ratings(scale);
    const TempStore temp(scale, ratings);
    const reference::Matrix matrix(scale, ratings);
    for (const char* user : {"u1", "u7", "nobody"}) {
      CAPTURE(user);
      for (const Rule& rule : std::vector<Rule>{{},
                                                {.similarity = Similarity::pearson},
                                                {.similarity = Similarity::pearson_pairwise},
                                                {.similarity = Similarity::cosine, .idf = true}}) {
        check_neighbors(temp.store, matrix, user, {.rule = fading(rule)});
      }
      for (const Rule& rule :
           std::vector<Rule>{{},
                             {.method = Method::item},
                             {.method = Method::item, .k = 3, .center = Center::mean},
                             {.method = Method::unified},
                             {.preset = Preset::textbook, .method = Method::unified}}) {
        check_estimates(temp.store, matrix, user, {"i0", "i5", "i12", "i20"}, fading(rule));
        // The reference knows no trend, which has tests of its own.
        Rule for_list = fading(rule);
        for_list.trend = 0;
        check_list(temp.store, matrix, user, {.rule = for_list});
      }
    }
  }
}

TEST_CASE("batches apply the half-life as single queries do") {
  const Scale scale = Scale::interval(1, 5);
  TempStore temp(scale, dated_ratings(scale));
  const ListOptions unified{.rule = fading({.method = Method::unified})};
  std::vector<Pair> pairs;
  temp->recommend_all(unified, [&](std::string_view user, const std::vector<Pick>& list) {
    check_same(list, temp->recommend(user, unified));
    for (const char* item : {"i3", "i9"}) pairs.push_back({std::string(user), item});
  });
  const ListOptions near{.rule = fading({})};
  temp->neighbors_all(near, [&](std::string_view user, const std::vector<Neighbor>& list) {
    check_same(list, temp->neighbors(user, near));
  });
  const auto estimates = temp->predict(pairs, unified.rule);
  REQUIRE(estimates.size() == 60);
  for (std::size_t i = 0; i < pairs.size(); ++i)
    check_same(estimates[i], temp->predict(pairs[i].user, pairs[i].item, unified.rule));
}

TEST_CASE("a half-life turns a list to the asker's recent taste, and leaves a profile alone") {
  const std::vector<Rating> ratings = {{"ann", "old 1", 1, 0},        {"ann", "old 2", 1, 0},
                                       {"ann", "new", 1, 3650 * day}, {"then", "old 1", 1, 0},
                                       {"then", "old 2", 1, 0},       {"then", "classic", 1, 0},
                                       {"now", "new", 1, 0},          {"now", "hit", 1, 0}};
  TempStore temp(Scale::unary(), ratings);
  const Profile visitor = {{"old 1"}, {"old 2"}, {"new"}};
  for (const Rule& rule : std::vector<Rule>{{}, {.method = Method::item}, {.refit = 3}}) {
    CHECK(ids(temp->recommend("ann", {.rule = rule})) == "classic hit");
    CHECK(ids(temp->recommend("ann", {.rule = fading(rule)})) == "hit classic");
    check_same(temp->recommend(visitor, {.rule = rule}),
               temp->recommend(visitor, {.rule = fading(rule)}));
  }
}

TEST_CASE("a half-life is refused where it cannot apply") {
  const Scale scale = Scale::interval(1, 5);
  TempStore temp(scale, dated_ratings(scale));
  const auto refuses = [&](const Rule& rule, const std::string& words) {
    check_error(invalid, words, [&] { static_cast<void>(temp->recommend("u1", {.rule = rule})); });
  };
  refuses({.half_life = 0}, "half-life must be");
  refuses(fading({.method = Method::mf}), "count every rating alike");
  for (const auto similarity : {Similarity::cosine_full, Similarity::jaccard, Similarity::msd})
    refuses(fading({.similarity = similarity}),
            "user with agreement, pearson, pearson-pairwise and cosine");
  const ListOptions options{.rule = fading({})};
  check_error(invalid, "about an item", [&] { static_cast<void>(temp->similar("i1", options)); });
  check_error(invalid, "about an item", [&] { static_cast<void>(temp->audience("i1", options)); });
}

}  // namespace
}  // namespace cairn::test
