// Evaluation and tuning on stores that have times.

#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "tests/query/times/plain_times.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

using doctest::Approx;

/// Each user walks along a ring of items, one a day, from a place and a day of their own.
std::vector<Rating> walks() {
  std::vector<Rating> ratings;
  std::mt19937 random(1);  // NOLINT(cert-*): the test is seeded.
  for (int user = 0; user < 120; ++user) {
    const auto place = random() % 40;
    const auto start = some_day + (static_cast<Time>(random() % 6) * day) + user;
    for (unsigned step = 0; step < 6; ++step) {
      ratings.push_back(
          {std::to_string(user), std::to_string((place + step) % 40), 1, start + (step * day)});
    }
  }
  return ratings;
}

TEST_CASE("a split by time divides a count's events, and scores repeats apart from new items") {
  // Everyone buys a staple every week. In the last week, half of them also try something new.
  TempStore whole(Scale::counts());
  TempStore past(Scale::counts());
  Batch early;
  Batch late;
  for (int user = 0; user < 10; ++user) {
    const std::string id = std::to_string(user);
    for (int week = 0; week < 4; ++week) {
      (week < 3 ? early : late).add(id, "staple" + id, 1, some_day + (week * 7 * day));
    }
    (user < 5 ? early : late).add(id, "novelty", 1, some_day + ((user < 5 ? 14 : 21) * day));
  }
  whole->write(early);
  whole->write(late);
  past->write(early);

  const Evaluation evaluation =
      whole->evaluate({.split = {.kind = Split::Kind::time, .share = 0.3}});
  CHECK(evaluation.training_ratings == past->stats().ratings);
  CHECK(evaluation.test_ratings == 5);
  const Scorecard& cairn = evaluation.scorecards.at(0);
  CHECK(cairn.all.ndcg == 1);
  double gain = 0;
  for (int user = 0; user < 10; ++user) {
    const std::string id = std::to_string(user);
    for (double rank = 0; const Pick& pick : past->recommend(id, {.include_rated = true})) {
      gain += pick.item == "staple" + id ? 1 / std::log2(rank + 2) : 0;
      ++rank;
    }
  }
  CHECK(gain > 0);
  CHECK(cairn.repeated.ndcg.value_or(-1) == Approx(gain / 10));
  CHECK(evaluation.scorecards.at(3).name == "recent");
  CHECK(evaluation.scorecards.at(3).all.ndcg == 1);
}

TEST_CASE("the default split is by time only where the times allow one") {
  std::vector<Rating> ratings = walks();
  TempStore dated(Scale::unary(), ratings);
  CHECK(dated->evaluate().split == Split::Kind::time);
  CHECK(dated->evaluate({.split = {.share = 0.3}}).split == Split::Kind::holdout);
  CHECK(dated->tune({.save = false}).evaluation.split == Split::Kind::time);

  // Each user has gone before the next one comes.
  for (Time time = some_day; Rating & rating : ratings) rating.time = time += 3600;
  const Evaluation of_newcomers = TempStore(Scale::unary(), ratings)->evaluate();
  CHECK(of_newcomers.split == Split::Kind::holdout);
  CHECK(of_newcomers.notes.size() == 1);

  for (Rating& rating : ratings) rating.time.reset();
  const Evaluation undated = TempStore(Scale::unary(), ratings)->evaluate();
  CHECK(undated.split == Split::Kind::holdout);
  CHECK(undated.scorecards.size() == 3);
  CHECK_FALSE(undated.scorecards[0].next.ndcg);
}

TEST_CASE("the figure for next is that of the served list, with each user's last item withheld") {
  const std::vector<Rating> all = walks();
  std::vector<Rating> earlier;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i % 6 != 5) earlier.push_back(all[i]);
  }
  TempStore past(Scale::unary(), earlier);
  double hits = 0;
  for (std::size_t i = 5; i < all.size(); i += 6) {
    hits += past->next(all[i].user, {.count = 1}).at(0).item == all[i].item ? 1 : 0;
  }
  const Evaluation evaluation = TempStore(Scale::unary(), all)->evaluate({.count = 1});
  CHECK(evaluation.scorecards[0].next.recall.value_or(-1) == Approx(hits / 120));
  CHECK(hits > 80);
  CHECK(evaluation.scorecards[1].next.recall.value_or(1) < 0.2);
}

TEST_CASE("tune replaces a poor rule for next, which then serves") {
  TempStore temp(Scale::unary(), walks());
  const Rule poor{.k = 1, .backward = 1, .fade = 0};
  temp->save_settings({.lists = {}, .ratings = {}, .next = poor});
  CHECK(temp->settings().next == poor);
  const Tuning tuning = temp->tune({.count = 1});
  CHECK(tuning.next.improved);
  CHECK(temp->settings().next == tuning.next.best);
  Rule named = tuning.next.best;
  named.preset = Preset::untuned;
  CHECK(temp->next("0").at(0).score == temp->next("0", {.rule = named}).at(0).score);
}

}  // namespace
}  // namespace cairn::test
