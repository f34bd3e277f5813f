// The trend, `trending` and `next`, in cases that can be checked by eye.

#include <doctest/doctest.h>

#include <algorithm>
#include <string>

#include "tests/query/times/plain_times.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

using doctest::Approx;

/// `count` users, named after the item, each rate "base" and the item.
void add_buyers(std::vector<Rating>& ratings, const std::string& item, int count,
                std::optional<Time> time) {
  for (int i = 0; i < count; ++i) {
    ratings.push_back({item + std::to_string(i), "base", 1, time});
    ratings.push_back({item + std::to_string(i), item, 1, time});
  }
}

/// "old" had more buyers than "new" has, but three months ago.
std::vector<Rating> seasons(bool dated = true) {
  std::vector<Rating> ratings;
  add_buyers(ratings, "old", 300, dated ? std::optional(some_day - (90 * day)) : std::nullopt);
  add_buyers(ratings, "new", 200, dated ? std::optional(some_day) : std::nullopt);
  return ratings;
}

/// Each string is one user's items, a letter each, a minute apart.
std::vector<Rating> sessions(std::initializer_list<std::string> histories) {
  std::vector<Rating> ratings;
  Time time = some_day;
  for (int user = 0; const std::string& history : histories) {
    ++user;
    for (const char item : history)
      ratings.push_back({"u" + std::to_string(user), {item}, 1, time += 60});
  }
  return ratings;
}

TEST_CASE("lists lean to what is rising, unless the trend is off or the list is a classic one") {
  TempStore temp(Scale::unary(), seasons());
  const Profile visitor{{"base"}};
  const Rule wide{.k = 1000};
  CHECK(ids(temp->recommend(visitor, {.rule = wide})) == "new old");
  CHECK(ids(temp->recommend("stranger", {.exclude = {"base"}})) == "new old");
  CHECK(ids(temp->recommend(visitor, {.rule = {.k = 1000, .trend = 0}})) == "old new");
  CHECK(ids(temp->recommend("stranger", {.rule = {.trend = 0}})) == "base old new");
  CHECK(ids(temp->recommend(visitor, {.rule = {.method = Method::item}})) == "old new");
  CHECK(ids(temp->recommend(visitor, {.rule = {.method = Method::item, .trend = 7}})) == "new old");
  const auto explained_share = [&](double trend) {
    const Pick pick =
        temp->recommend(visitor,
                        {.rule = {.k = 1000, .explain = true, .trend = trend}, .exclude = {"old"}})
            .at(0);
    return pick.because.parts.at(0).amount / pick.score;
  };
  CHECK(explained_share(7) == Approx(explained_share(0)));
  check_error(ErrorKind::invalid_input, "trend applies only to",
              [&] { static_cast<void>(temp->similar("base", {.rule = {.trend = 7}})); });
}

TEST_CASE("a few live writes after an import with no times change no list") {
  TempStore temp(Scale::unary(), seasons(false));
  for (const char* user : {"ann", "bob", "cy"}) temp->rate(user, "new");
  check_same(temp->recommend("stranger"), temp->recommend("stranger", {.rule = {.trend = 0}}));
}

TEST_CASE("a stray row from much later leaves the trend as it was") {
  for (const Time later : {some_day + (400 * day), latest_time}) {
    TempStore temp(Scale::unary(), seasons());
    const std::vector<Pick> before = temp->recommend("stranger");
    temp->rate("ann", "old", 1, later);
    const std::vector<Pick> after = temp->recommend("stranger");
    REQUIRE(ids(after) == ids(before));
    for (std::size_t i = 0; i < 2; ++i)
      CHECK(after[i].score == Approx(before[i].score).epsilon(0.01));
    CHECK(ids(temp->trending()) == (later == latest_time ? "base new" : "old"));
  }
}

TEST_CASE("with a few ratings a month, the latest one is not taken for a trend") {
  std::vector<Rating> ratings;
  ratings.reserve(60);
  for (int i = 0; i < 60; ++i) {
    ratings.push_back({std::to_string(i), std::to_string(i % 12), 1, some_day + (i * 10 * day)});
  }
  TempStore temp(Scale::unary(), ratings);
  const double plain = temp->recommend("stranger", {.rule = {.trend = 0}}).front().score;
  for (const Pick& pick : temp->recommend("stranger", {.count = 12})) {
    CHECK(pick.score / plain == Approx(1).epsilon(0.05).scale(0));
  }
}

TEST_CASE("trending counts a window of days, and takes filters") {
  TempStore temp(Scale::unary(), seasons());
  CHECK(ids(temp->trending()) == "base new");
  CHECK(temp->trending().back().score == 200);
  CHECK(ids(temp->trending({.rule = {.window = 90}})) == "base new");
  CHECK(ids(temp->trending({.rule = {.window = 91}})) == "base old new");
  CHECK(ids(temp->trending({.count = 1, .rule = {.window = 91}, .offset = 1})) == "old");
  temp->write(Batch().hide("base").describe("old", "", {"sale"}));
  CHECK(ids(temp->trending({.rule = {.window = 91}})) == "old new");
  CHECK(ids(temp->trending({.rule = {.window = 91}, .tag = "sale"})) == "old");
  check_error(ErrorKind::invalid_input, "k does not apply to trending",
              [&] { static_cast<void>(temp->trending({.rule = {.k = 5}})); });
  CHECK(ids(TempStore(Scale::unary(), seasons(false))->trending()) == "base old new");
}

TEST_CASE("next goes by the order of a profile, or by its times") {
  TempStore temp(Scale::unary(), sessions({"xAb", "xAb", "yCd", "yCd"}));
  CHECK(ids(temp->next(Profile{{"A"}}, {.count = 2})) == "b x");
  CHECK(temp->next(Profile{{"A"}, {"C"}}).front().item == "d");
  CHECK(temp->next(Profile{{"C"}, {"A"}}).front().item == "b");
  CHECK(temp->next(Profile{{"C", {}, 20}, {"A", {}, 10}}).front().item == "d");
  CHECK(temp->next(Profile{{"A"}, {"C"}}, {.include_rated = true}).front().item == "C");
  CHECK(temp->next(Profile{{"A"}}, {.exclude = {"b"}}).front().item == "x");
  check_error(ErrorKind::invalid_input, "similarity does not apply to next", [&] {
    static_cast<void>(temp->next("u1", {.rule = {.similarity = Similarity::cosine}}));
  });
}

TEST_CASE("a click counts at once, and a basket follows a stored history") {
  TempStore temp(Scale::unary(), sessions({"Ab", "Cd"}));
  temp->rate("ann", "A", 1, some_day + day);
  CHECK(temp->next("ann").front().item == "b");
  const Profile basket{{"C"}};
  CHECK(ids(temp->next({"ann", basket})) == "d b");
  temp->rate("u2", "e", 1, some_day + day);
  CHECK(ids(temp->next(basket, {.count = 2})) == "d e");
  check_error(ErrorKind::invalid_input, "only next",
              [&] { static_cast<void>(temp->recommend({"ann", basket})); });
}

TEST_CASE("the items of one order are equally near, and a dislike leads nowhere") {
  const std::vector<Rating> ratings{{"ann", "A", 5, 10}, {"ann", "b", 5, 20},   {"ann", "c", 5, 20},
                                    {"ann", "d", 5, 20}, {"ann", "bad", 1, 15}, {"bob", "A", 1, 10},
                                    {"bob", "e", 5, 20}};
  TempStore temp(Scale::interval(1, 5), ratings);
  const std::vector<Pick> picks = temp->next(Profile{{"A"}});
  REQUIRE(ids(picks).starts_with("b c d"));
  CHECK(picks[0].score == picks[2].score);
  CHECK(std::ranges::count(picks, Source::neighbors, &Pick::source) == 3);
}

TEST_CASE("where no order is known, next is the default list") {
  TempStore temp(Scale::unary(), seasons(false));
  const Profile visitor{{"old"}};
  check_same(temp->next(visitor), temp->recommend(visitor));
  check_same(temp->next("new1"), temp->recommend("new1"));
  TempStore dated(Scale::unary(), seasons());
  check_same(dated->next("stranger"), dated->recommend("stranger"));
}

TEST_CASE("a half-life weighs a profile's times as it does a stored user's") {
  TempStore temp(Scale::unary(), sessions({"Ab", "Cd"}));
  const ListOptions options{.rule = {.half_life = 1}};
  CHECK(temp->recommend(Profile{{"A", {}, 0}, {"C", {}, 3 * day}}, options).front().item == "d");
  CHECK(temp->recommend(Profile{{"A", {}, 3 * day}, {"C", {}, 0}}, options).front().item == "b");
}

}  // namespace
}  // namespace cairn::test
