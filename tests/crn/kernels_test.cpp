#include "crn/memory_net.hpp"
#include "crn/ranking.hpp"
#include "crn/search.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <map>
#include <random>
#include <set>
#include <utility>

#include "tests/crn/every_target.hpp"
#include "tests/support/reference/formulas.hpp"

namespace cairn::crn {
namespace {

// Two blocks of users. Items run from popular to rare, and user 0 rates more than one pass holds.
struct RandomNet {
  static constexpr Number users = block_size + 300;
  static constexpr Number items = 400;

  explicit RandomNet(const Scale& scale) : RandomNet(scale, random_cases(scale), items) {}
  RandomNet(const Scale& scale, std::vector<ArcList> given, Number item_count)
      : cases(std::move(given)), net(scale, names(cases.size(), item_count), cases) {}

  static std::vector<ArcList> random_cases(const Scale& scale) {
    std::mt19937 dice(static_cast<unsigned>(scale.levels()));
    const auto top = static_cast<unsigned>(scale.levels());
    std::vector<ArcList> cases(users);
    for (Number user = 0; user < users; ++user) {
      for (Number item = 0; item < items; ++item) {
        const Number odds = item < 300 ? 3 + (item / 8) : 200;
        if (user > 1 && dice() % odds != 0) continue;
        // Users 0 and 1 push every sum as high as it can go.
        cases[user].push_back(item,
                              static_cast<Level>(user <= 1 && item > 9 ? top : 1 + (dice() % top)));
      }
    }
    return cases;
  }

  static PerSide<std::vector<std::string>> names(std::size_t user_count, Number item_count) {
    PerSide<std::vector<std::string>> names;
    for (Number user = 0; user < user_count; ++user) names.users.push_back(std::to_string(user));
    for (Number item = 0; item < item_count; ++item) names.items.push_back(std::to_string(item));
    return names;
  }

  std::vector<ArcList> cases;
  MemoryNet net;
};

test::reference::Matrix matrix_of(const RandomNet& random) {
  const Scale& scale = random.net.scale();
  std::vector<Rating> ratings;
  for (Number user = 0; user < random.cases.size(); ++user) {
    const ArcList& arcs = random.cases[user];
    for (std::size_t i = 0; i < arcs.size(); ++i) {
      ratings.push_back(
          {std::to_string(user), std::to_string(arcs.numbers[i]), scale.value_of(arcs.levels[i])});
    }
  }
  return {scale, ratings};
}

/// `matrix` has the cases of `side` as its users.
void compare_search(const Net& net, const test::reference::Matrix& matrix, Side side, Number self,
                    const Measure& measure, double idf_unit, double tolerance) {
  const bool rough = measure.similarity == Similarity::agreement;
  const test::reference::Method method{.similarity = measure.similarity,
                                       .on_preference = measure.on_preference,
                                       .idf = measure.idf,
                                       .idf_unit = idf_unit,
                                       .shrink = measure.modifiers.shrink,
                                       .amplify = measure.modifiers.amplify,
                                       .significance = measure.modifiers.significance,
                                       .negative = true};
  std::vector<double> similarities(net.limit(side), excluded);
  std::vector<std::uint32_t> common(net.limit(side));
  for (const auto& [id, answer] :
       test::reference::similarities(matrix, matrix.subject(std::to_string(self)), method)) {
    if (!rough || answer.value > 0) similarities[std::stoul(id)] = answer.value;
    common[std::stoul(id)] = answer.support;
  }
  on_every_target([&] {
    TargetCase target;
    target.load(net, side, self);
    Search search;
    search.run(net, target, measure);
    int wrong = 0;
    for (Number other = 0; other < similarities.size(); ++other) {
      const double found = search.similarity(other);
      const bool close = found == similarities[other] ||
                         std::abs(found - similarities[other]) <= (rough ? 1e-3 : tolerance);
      wrong += close && (other == self || search.common(other) == common[other]) ? 0 : 1;
    }
    CHECK(wrong == 0);
  });
}

// Where weights are rounded, the sums must be as exact as ever for those weights, and the result
// within a millionth of the formula's.
void check_search(const Net& net, const test::reference::Matrix& matrix, Side side, Number self,
                  const Measure& measure) {
  TargetCase target;
  target.load(net, side, self);
  Search search;
  search.run(net, target, measure);
  compare_search(net, matrix, side, self, measure, search.weight_unit(), 1e-8);
  if (search.weight_unit() > 0) compare_search(net, matrix, side, self, measure, 0, 1e-6);
}

TEST_CASE("every instruction set finds what the reference finds") {
  using enum Similarity;
  const std::vector<Measure> between_users{
      {agreement},
      {pearson},
      {pearson_pairwise},
      {cosine},
      {cosine_full},
      {jaccard},
      {msd},
      {.similarity = pearson, .idf = true},
      {.similarity = cosine, .idf = true},
      {pearson, {.shrink = 10, .amplify = 2.5, .significance = 20}}};
  const std::vector<Measure> between_items{{adjusted_cosine},
                                           {residual, {.amplify = 2}},
                                           {.similarity = residual, .idf = true},
                                           {.similarity = cosine_full, .on_preference = true}};
  for (const char* scale : {"unary", "1:5", "0:14", "-10:10:0.5", "1:255"}) {
    const RandomNet random(Scale::parse(scale));
    const auto matrix = matrix_of(random);
    for (const Number user : {0U, 4200U}) {
      TargetCase target;
      on_every_target([&] {
        target.load(random.net, Side::users, user);
        REQUIRE(target.arcs == random.cases[user]);
      });
      for (const Measure& measure : between_users) {
        INFO(std::string(scale), " measure ", &measure - between_users.data(), " user ", user);
        check_search(random.net, matrix, Side::users, user, measure);
      }
    }
    for (const Measure& measure : between_items) {
      INFO(std::string(scale), " item measure ", &measure - between_items.data());
      check_search(random.net, matrix.transposed(), Side::items, 100, measure);
    }
  }
}

std::vector<ArcList> thin_cases(Number users, Number items, Number most, const Scale& scale) {
  std::mt19937 dice(3);
  std::vector<ArcList> cases(users);
  for (ArcList& arcs : cases) {
    std::set<Number> rated;
    // The product of two draws favours the low numbers.
    for (auto draws = 1 + (dice() % most); draws-- > 0;) {
      rated.insert(static_cast<Number>((dice() % items) * (dice() % items) / items));
    }
    for (const Number item : rated) {
      arcs.push_back(item,
                     static_cast<Level>(1 + (dice() % static_cast<unsigned>(scale.levels()))));
    }
  }
  return cases;
}

TEST_CASE("a search that reaches few cases finds what the reference finds") {
  using enum Similarity;
  for (const char* text : {"1:5", "-10:10:0.5"}) {
    const Scale scale = Scale::parse(text);
    const RandomNet thin(scale, thin_cases(9000, 3000, 8, scale), 3000);
    const auto matrix = matrix_of(thin);
    const auto check = [&](Side side, Number self, const Measure& measure) {
      TargetCase target;
      target.load(thin.net, side, self);
      std::size_t arcs = 0;
      for (const Number number : target.arcs.numbers)
        arcs += thin.net.arcs(opposite(side), number).size();
      REQUIRE((arcs > 10 && ReachedCases::pays(arcs, thin.net.limit(side))));
      check_search(thin.net, side == Side::users ? matrix : matrix.transposed(), side, self,
                   measure);
    };
    check(Side::users, 7, {agreement, {.shrink = 2}});
    check(Side::users, 8000, {pearson});
    check(Side::users, 5, {.similarity = cosine, .idf = true});
    check(Side::items, 500, {residual});
    check(Side::items, 600, {cosine_full, {.shrink = 10}});
  }
}

TEST_CASE("listed arcs may outgrow their packed sums") {
  constexpr Number items = 1000;
  std::vector<ArcList> cases(3);
  for (Number item = 0; item < items; ++item) {
    for (Number user = 0; user < cases.size(); ++user) {
      cases[user].push_back(item, item % (50 + user) == 0 ? 1 : 15);
    }
  }
  const RandomNet long_profiles(Scale::interval(0, 14), cases, items);
  check_search(long_profiles.net, matrix_of(long_profiles), Side::users, 0, {Similarity::pearson});
}

// The same net, with threads.
class SharedNet final : public Net {
 public:
  explicit SharedNet(const Net& net) : net_(&net) {}

  [[nodiscard]] const Workers* workers() const override { return &workers_; }
  [[nodiscard]] const Totals& totals() const override { return net_->totals(); }
  [[nodiscard]] const Scale& scale() const override { return net_->scale(); }
  [[nodiscard]] std::uint64_t serial() const override { return net_->serial(); }
  [[nodiscard]] std::unique_ptr<Net> fork() const override { return net_->fork(); }
  [[nodiscard]] std::optional<Number> find(Side side, std::string_view id) const override {
    return net_->find(side, id);
  }
  [[nodiscard]] const Arcs& arcs(Side side, Number number) const override {
    return net_->arcs(side, number);
  }
  [[nodiscard]] std::vector<Time> times(Number user) const override { return net_->times(user); }
  [[nodiscard]] const History& history(Number user) const override { return net_->history(user); }
  [[nodiscard]] const LatestRaters& latest_raters(Number item) const override {
    return net_->latest_raters(item);
  }
  [[nodiscard]] std::shared_ptr<const Activity> activity(const Recency& recency) const override {
    return net_->activity(recency);
  }
  [[nodiscard]] const TallyPage& tally_page(Side side, Number page) const override {
    return net_->tally_page(side, page);
  }
  [[nodiscard]] const NamePage& name_page(Side side, Number page) const override {
    return net_->name_page(side, page);
  }

 private:
  const Net* net_;

  Workers workers_{3};
};

TEST_CASE("threads that share a large search find exactly what one finds") {
  constexpr Number items = 500;
  const Scale scale = Scale::interval(1, 5);
  auto cases = thin_cases((9 * block_size) + 77, items, 40, scale);
  cases.front().resize(0);
  for (Number item = 0; item < items; ++item)
    cases.front().push_back(item, static_cast<Level>(1 + (item % 5)));
  const RandomNet large(scale, cases, items);
  compare_search(large.net, matrix_of(large), Side::users, 0, {Similarity::pearson}, 0, 1e-8);

  const SharedNet shared(large.net);

  const auto similarities = [](const Net& net, const Measure& measure) {
    TargetCase target;
    target.load(net, Side::users, 0);
    Search search;
    search.run(net, target, measure);
    Buffer<double> all;
    search.for_each_above(excluded, [&](Number, double similarity) { all.push_back(similarity); });
    return all;
  };
  for (const Measure& measure :
       {Measure{Similarity::agreement, {.shrink = 5}}, Measure{Similarity::pearson},
        Measure{.similarity = Similarity::cosine, .idf = true}}) {
    on_every_target(
        [&] { CHECK((similarities(shared, measure) == similarities(large.net, measure))); });
  }
}

TEST_CASE("sums do not overflow for a user with 100,000 top ratings") {
  constexpr Number items = 100'000;
  PerSide<std::vector<std::string>> names{{"a", "b"}, {}};
  std::vector<ArcList> cases(2);
  for (Number item = 0; item < items; ++item) {
    names.items.push_back(std::to_string(item));
    for (ArcList& arcs : cases) arcs.push_back(item, item == 0 ? 1 : 255);
  }
  const MemoryNet net(Scale::interval(1, 255), names, cases);
  TargetCase target;
  target.load(net, Side::users, 0);
  Search search;
  search.run(net, target, {Similarity::cosine});
  CHECK(search.similarity(1) == 1);
  search.run(net, target, {Similarity::agreement});
  CHECK(search.similarity(1) ==
        doctest::Approx(items * std::pow(2 + 2, -0.3) / std::pow(items + 2, 0.625)).epsilon(1e-3));
  CHECK(search.common(1) == items);
}

TEST_CASE("selection keeps the best scores and all that tie with the last") {
  on_every_target([] {
    std::mt19937 dice(7);
    for (int round = 0; round < 200; ++round) {
      std::vector<double> scores(1 + (dice() % 2000));
      const auto distinct = 1 + (dice() % 3000);
      for (double& score : scores) score = static_cast<double>(dice() % distinct) - 1;
      const std::size_t k = 1 + (dice() % std::min<std::size_t>(scores.size(), 100));
      auto sorted = scores;
      std::ranges::sort(sorted, std::greater());
      std::vector<Number> expected;
      for (Number i = 0; i < scores.size(); ++i) {
        if (scores[i] > 0 && scores[i] >= sorted[k - 1]) expected.push_back(i);
      }
      const auto selected = [&](const auto& from) {
        std::vector<Scored> best;
        select_best(from, k, 0, best);
        std::vector<Number> numbers(best.size());
        std::ranges::transform(best, numbers.begin(), &Scored::number);
        return numbers;
      };
      REQUIRE(selected(scores) == expected);
      REQUIRE(selected(std::vector<float>(scores.begin(), scores.end())) == expected);
    }
  });
}

TEST_CASE("patched arcs equal a plain map, as blocks fill and empty") {
  for (const Scale& scale : {Scale::interval(1, 5), Scale::interval(1, 200)}) {
    std::mt19937 dice(11);
    std::map<Number, Level> model;
    Arcs arcs({}, Side::items, scale, 1);
    for (unsigned round = 0; round < 300; ++round) {
      std::map<Number, Level> changed;
      for (unsigned i = 0; i < 12; ++i) {
        const auto level = static_cast<Level>(1 + (dice() % static_cast<unsigned>(scale.levels())));
        changed[static_cast<Number>((dice() % 3 * block_size) + (dice() % 64 * 65))] =
            round % 100 < 30 ? level : 0;
      }
      ArcList changes;
      for (const auto& [number, level] : changed) changes.push_back(number, model[number] = level);
      arcs = arcs.patched(changes);
      ArcList expected;
      for (const auto& [number, level] : model) {
        if (level != 0) expected.push_back(number, level);
        REQUIRE(arcs.level_of(number) == level);
      }
      ArcList listed;
      arcs.list(listed);
      REQUIRE(listed == expected);
    }
  }
}

}  // namespace
}  // namespace cairn::crn
