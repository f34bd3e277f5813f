#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "tests/support/checks.hpp"
#include "tests/support/random_ratings.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

using doctest::Approx;
using Kind = Split::Kind;

/// Each pair once, and each at a time of its own.
std::vector<Rating> sample(std::size_t count = 600) {
  RandomRatings random(stars, {.users = 50, .items = 80}, 3);
  std::set<std::pair<std::string, std::string>> seen;
  std::vector<Rating> ratings;
  while (ratings.size() < count) {
    Rating rating = random.rating();
    rating.time = static_cast<Time>(ratings.size()) * 3600;
    if (seen.emplace(rating.user, rating.item).second) ratings.push_back(rating);
  }
  return ratings;
}

/// The same ratings in two parts. The later fifth is the test.
struct Halves {
  std::vector<Rating> all = sample();
  std::vector<Rating> training{all.begin(), all.begin() + 480};
  Split given{.kind = Kind::given, .test = {all.begin() + 480, all.end()}};
};

void check_equal(const Accuracy& left, const Accuracy& right) {
  for (const auto figure : {&Accuracy::rmse, &Accuracy::mae, &Accuracy::ndcg, &Accuracy::precision,
                            &Accuracy::recall, &Accuracy::coverage}) {
    CHECK((left.*figure).value_or(-1) == Approx((right.*figure).value_or(-1)).epsilon(1e-9));
  }
}

void check_equal(const Evaluation& left, const Evaluation& right) {
  CHECK(left.training_ratings == right.training_ratings);
  CHECK(left.test_ratings == right.test_ratings);
  CHECK(left.long_tail == right.long_tail);
  REQUIRE(left.scorecards.size() == right.scorecards.size());
  for (std::size_t i = 0; i < left.scorecards.size(); ++i) {
    for (const auto part : {&Scorecard::all, &Scorecard::head, &Scorecard::tail})
      check_equal(left.scorecards[i].*part, right.scorecards[i].*part);
  }
}

double gain_at(std::size_t rank) { return 1 / std::log2(static_cast<double>(rank) + 2); }

Accuracy served_accuracy(const Store& store, const std::vector<Rating>& test, const Rule& rule) {
  double squares = 0;
  double errors = 0;
  std::map<std::string, std::set<std::string>> withheld;
  for (const Rating& rating : test) {
    const double error = store.predict(rating.user, rating.item, rule).value - rating.value;
    squares += error * error;
    errors += std::abs(error);
    if (store.has_user(rating.user)) withheld[rating.user].insert(rating.item);
  }
  double ndcg = 0;
  double hits = 0;
  double recall = 0;
  std::set<std::string> listed;
  for (const auto& [user, items] : withheld) {
    double ideal = 0;
    for (std::size_t rank = 0; rank < std::min<std::size_t>(10, items.size()); ++rank)
      ideal += gain_at(rank);
    for (std::size_t rank = 0; const Pick& pick : store.recommend(user, {.rule = rule})) {
      const double hit = items.contains(pick.item) ? 1 : 0;
      ndcg += hit * gain_at(rank++) / ideal;
      hits += hit;
      recall += hit / static_cast<double>(items.size());
      listed.insert(pick.item);
    }
  }
  const auto pairs = static_cast<double>(test.size());
  const auto users = static_cast<double>(withheld.size());
  return {std::sqrt(squares / pairs),
          errors / pairs,
          ndcg / users,
          hits / 10 / users,
          recall / users,
          static_cast<double>(listed.size()) / static_cast<double>(store.stats().items)};
}

TEST_CASE("each metric agrees with a computation by hand") {
  // The mean is 3. A, alone in the head, has the mean 4; B has 2, C 1 and D 3.
  TempStore temp(stars, table({"A", "B", "C", "D"}, {{"ann", {5, gap, gap, gap}},
                                                     {"bob", {4, 2, gap, gap}},
                                                     {"cy", {3, gap, 1, gap}},
                                                     {"di", {4, gap, gap, gap}},
                                                     {"ed", {gap, 2, gap, 3}}}));
  const Split split{.kind = Kind::given,
                    .test = {{"ann", "C", 2},
                             {"ann", "D", 5},
                             {"ann", "new", 3},
                             {"ed", "A", 1},
                             {"newcomer", "A", 4}}};
  const Evaluation evaluation = temp->evaluate({.split = split, .count = 2});
  CHECK(evaluation.training_ratings == 8);
  CHECK(evaluation.test_ratings == 5);
  CHECK(evaluation.test_users == 2);
  CHECK(evaluation.long_tail == std::vector<std::uint32_t>{4, 2, 1, 1});

  // The errors are 1, 2, 0, 3 and 0. Ann is offered B and C, and Ed A and C.
  const Scorecard& popularity = evaluation.scorecards.at(1);
  CHECK(popularity.name == "popularity");
  const double ann = gain_at(1) / (1 + gain_at(1));
  check_equal(popularity.all, {std::sqrt(14.0 / 5), 1.2, (ann + 1) / 2, 0.5, 2.0 / 3, 0.75});
  check_equal(popularity.head, {std::sqrt(4.5), 1.5, 1, 0.5, 1, 1});
  check_equal(popularity.tail, {std::sqrt(5.0 / 3), 1, ann, 0.5, 1.0 / 3, 2.0 / 3});

  // A's bias is 4 / (4 + 5) and B's -2 / 7, which leaves Ed (-1 + 2 / 7) / 7.
  const Scorecard& biases = evaluation.scorecards.at(2);
  CHECK(biases.name == "biases");
  const double expected = 3 + (4.0 / 9);
  CHECK(biases.head.mae.value_or(0) == Approx(((expected - (5.0 / 49) - 1) + (4 - expected)) / 2));
}

TEST_CASE_FIXTURE(Halves, "the figures are those of recommend and predict on the training part") {
  TempStore whole(stars, all);
  const TempStore part(stars, training);
  for (const Rule& rule : std::vector<Rule>{{},
                                            {.preset = Preset::textbook},
                                            {.method = Method::item},
                                            {.method = Method::unified, .half_life = 3}}) {
    check_equal(whole->evaluate({.split = given, .rule = rule}).scorecards.at(0).all,
                served_accuracy(part.store, given.test, rule));
  }
}

TEST_CASE_FIXTURE(Halves, "nothing leaks from the test part") {
  const EvaluationOptions options{.split = given, .rule = {.method = Method::unified}};
  const Evaluation clean = TempStore(stars, training)->evaluate(options);
  TempStore whole(stars, all);
  whole->precompute({.method = Method::item});
  check_equal(whole->evaluate(options), clean);

  for (Rating& rating : std::span(all).subspan(training.size())) rating.value = 1;
  check_equal(TempStore(stars, all)->evaluate(options), clean);
}

TEST_CASE_FIXTURE(Halves, "each kind of split withholds what it says") {
  TempStore temp(stars, all);
  const Evaluation holdout = temp->evaluate({.split = {.share = 0.5}});
  CHECK(holdout.training_ratings + holdout.test_ratings == 600);
  CHECK(holdout.test_ratings > 250);
  CHECK(holdout.test_ratings < 350);
  CHECK(temp->evaluate({.split = {.kind = Kind::folds, .folds = 3}}).test_ratings == 600);
  check_equal(temp->evaluate({.split = {.kind = Kind::time}}), temp->evaluate({.split = given}));

  temp->rate("one rating", "i0", 3);
  const Evaluation one_out = temp->evaluate({.split = {.kind = Kind::leave_one_out}});
  CHECK(one_out.test_ratings == 50);
  CHECK(one_out.test_users == 50);
}

TEST_CASE_FIXTURE(Halves, "a seeded split depends on the seed, not on the order of arrival") {
  TempStore forwards(stars, all);
  TempStore backwards(stars);
  std::ranges::reverse(all);
  backwards->write(batch_of(all));
  for (const Kind kind : {Kind::holdout, Kind::folds, Kind::leave_one_out}) {
    const Evaluation first = forwards->evaluate({.split = {.kind = kind}});
    check_equal(first, backwards->evaluate({.split = {.kind = kind}}));
    CHECK(first.scorecards[0].all.rmse !=
          forwards->evaluate({.split = {.kind = kind, .seed = 2}}).scorecards[0].all.rmse);
  }
}

TEST_CASE_FIXTURE(Halves, "a sweep gives the figures of each k, with progress") {
  TempStore temp(stars, all);
  std::vector<double> progress;
  const Evaluation swept =
      temp->evaluate({.sweep_k = true, .progress = [&](double done) { progress.push_back(done); }});
  REQUIRE(swept.by_k.size() > 2);
  for (const auto& [k, accuracy] : swept.by_k)
    check_equal(accuracy, temp->evaluate({.rule = {.k = k}}).scorecards[0].all);
  CHECK(std::ranges::is_sorted(progress));
  CHECK(progress.back() == 1);
}

TEST_CASE_FIXTURE(Halves, "what cannot be measured is absent, or refused") {
  TempStore temp(stars, all);
  const Evaluation lists_only = temp->evaluate({.rule = {.novelty = 0.3}});
  CHECK(lists_only.scorecards[0].all.ndcg.has_value());
  CHECK_FALSE(lists_only.scorecards[0].all.rmse.has_value());
  CHECK(lists_only.notes.size() == 1);

  const auto refuses = [](const Store& store, const EvaluationOptions& options, const char* words) {
    check_error(ErrorKind::invalid_input, words,
                [&] { static_cast<void>(store.evaluate(options)); });
  };
  refuses(temp.store, {.split = {.share = 1}}, "between 0 and 1");
  refuses(temp.store, {.split = {.kind = Kind::folds, .folds = 1}}, "folds");
  refuses(temp.store, {.split = {.kind = Kind::given}}, "nothing to measure");
  refuses(temp.store, {.split = {.kind = Kind::given, .test = all}}, "no ratings to learn from");
  refuses(temp.store, {.count = 0}, "no items");
  refuses(TempStore(stars).store, {}, "no ratings");

  for (Rating& rating : all) rating = {rating.user, rating.item};
  TempStore unary(Scale::unary(), all);
  CHECK_FALSE(unary->evaluate().scorecards[0].all.rmse.has_value());
  refuses(unary.store, {.split = {.kind = Kind::time}}, "needs a time");
}

TEST_CASE_FIXTURE(Halves, "saved settings serve later queries until they are reset") {
  const TempFolder folder;
  const Rule lists{.k = 3, .novelty = 0.5};
  const Rule ratings{.method = Method::item, .k = 2};
  const Settings settings{lists, ratings};
  const Rule untuned{.preset = Preset::untuned};
  const Rule textbook{.preset = Preset::textbook};
  {
    Store writer = Store::open(folder.path(), {.scale = stars});
    writer.load(bulk_of(all));
    writer.save_settings(settings);
  }
  Store store = Store::open(folder.path());
  TempStore plain(stars, all);
  const auto check_serves = [&](const Rule& asked, const Rule& for_lists, const Rule& for_ratings) {
    check_same(store.recommend("u1", {.rule = asked}), plain->recommend("u1", {.rule = for_lists}));
    check_same(store.predict("u1", "i9", asked), plain->predict("u1", "i9", for_ratings));
  };
  CHECK(store.settings() == settings);
  CHECK(ids(store.recommend("u1")) != ids(plain->recommend("u1")));
  check_serves({}, lists, ratings);
  check_serves({.k = 7}, {.k = 7, .novelty = 0.5}, {.method = Method::item, .k = 7});
  check_serves(untuned, {}, {});
  check_serves(textbook, textbook, textbook);
  CHECK(store.evaluate().scorecards[0].all.ndcg ==
        plain->evaluate({.rule = lists}).scorecards[0].all.ndcg);

  check_error(ErrorKind::invalid_input, "k must",
              [&] { store.save_settings({.lists = Rule{.k = 0}, .ratings = {}}); });
  store.save_settings({});
  CHECK(store.settings() == Settings());
  check_serves({}, {}, {});
}

TEST_CASE_FIXTURE(Halves, "tune replaces poor settings, unless it is told not to save") {
  TempStore temp(stars, all);
  const Settings poor{Rule{.k = 1, .novelty = 1}, Rule{.k = 1, .center = Center::none}};
  temp->save_settings(poor);
  // The search ends by itself long before its minute.
  CHECK(temp->tune({.save = false}).lists.improved);
  CHECK(temp->settings() == poor);

  const Tuning tuning = temp->tune();
  CHECK(tuning.lists.trials.front().rule == poor.lists);
  CHECK(tuning.lists.best_score > tuning.lists.current_score);
  CHECK(tuning.ratings.best_score < tuning.ratings.current_score);
  CHECK(temp->settings() == Settings{tuning.lists.best, tuning.ratings.best});
}

TEST_CASE_FIXTURE(Halves, "with no time, tune tries only the current rules, and saves nothing") {
  TempStore temp(stars, all);
  const Tuning tuning = temp->tune({.budget = std::chrono::nanoseconds(1)});
  for (const Tuning::Outcome& outcome : {tuning.lists, tuning.ratings}) {
    CHECK(outcome.trials.size() == 1);
    CHECK_FALSE(outcome.improved);
  }
  CHECK(temp->settings() == Settings());
}

TEST_CASE("tune saves nothing when no rule can win") {
  // Every rule estimates 3, and offers a user just what was withheld.
  std::vector<Rating> ratings;
  ratings.reserve(200);
  for (int i = 0; i < 200; ++i)
    ratings.push_back({std::to_string(i / 5), std::to_string(i % 5), 3});
  TempStore temp(stars, ratings);
  const Tuning tuning = temp->tune();
  CHECK(tuning.lists.trials.size() > 1);
  CHECK(tuning.lists.current_score == 1);
  CHECK(temp->settings() == Settings());
}

}  // namespace
}  // namespace cairn::test
