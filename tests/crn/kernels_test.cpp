#include "crn/memory_net.hpp"
#include "crn/ranking.hpp"
#include "crn/search.hpp"

#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <cmath>
#include <map>
#include <random>

namespace cairn::crn {
namespace {

/// Runs a check on each instruction set that this machine has, down to the emulated one.
template <class Check>
void on_every_target(Check check) {
  for (auto targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    const auto target = targets & -targets;
    INFO(std::string(hwy::TargetName(target)));
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().Update(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
}

// Two blocks of users. Items run from popular to rare, and user 0 rates more than one pass holds.
struct RandomNet {
  static constexpr Number users = block_size + 300;
  static constexpr Number items = 400;

  explicit RandomNet(const Scale& scale) : cases(random_cases(scale)), net(scale, names(), cases) {}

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

  static PerSide<std::vector<std::string>> names() {
    PerSide<std::vector<std::string>> names;
    for (Number user = 0; user < users; ++user) names.users.push_back(std::to_string(user));
    for (Number item = 0; item < items; ++item) names.items.push_back(std::to_string(item));
    return names;
  }

  std::vector<ArcList> cases;
  MemoryNet net;
};

struct Scanned {
  double similarity = excluded;
  int common = 0;
};

Scanned flat_scan(const Net& net, const ArcList& a, const ArcList& b, Similarity similarity) {
  const Scale& scale = net.scale();
  const auto mean_and_norm = [&](const ArcList& arcs) {
    double sum = 0;
    double squares = 0;
    for (const Level level : arcs.levels) {
      sum += scale.value_of(level);
      squares += std::pow(scale.value_of(level), 2);
    }
    return std::pair(sum / static_cast<double>(arcs.size()), squares);
  };
  std::vector<std::pair<double, double>> common;
  double agreement = 0;
  for (std::size_t i = 0, j = 0; i < a.size(); ++i) {
    while (j < b.size() && b.numbers[j] < a.numbers[i]) ++j;
    if (j == b.size() || b.numbers[j] != a.numbers[i]) continue;
    common.emplace_back(scale.value_of(a.levels[i]), scale.value_of(b.levels[j]));
    const double distance =
        std::abs(a.levels[i] - b.levels[j]) / std::max(1.0, scale.levels() - 1.0);
    const auto raters = static_cast<double>(net.tally(Side::items, a.numbers[i]).count);
    agreement += distance > 0.5 ? 0
                                : (1 - distance) *
                                      std::sqrt(std::log(1 + (net.totals().known.users / raters)));
  }
  const auto count = static_cast<int>(common.size());
  if (count == 0) return {};
  if (similarity == Similarity::agreement) {
    return {agreement > 0 ? agreement / std::sqrt(static_cast<double>(b.size()) + 5) : excluded,
            count};
  }
  double centre_x = 0;
  double centre_y = 0;
  if (similarity == Similarity::pearson) {
    centre_x = mean_and_norm(a).first;
    centre_y = mean_and_norm(b).first;
  } else if (similarity == Similarity::pearson_pairwise) {
    for (const auto& [x, y] : common) {
      centre_x += x / count;
      centre_y += y / count;
    }
  }
  double xy = 0;
  double xx = 0;
  double yy = 0;
  for (const auto& [x, y] : common) {
    xy += (x - centre_x) * (y - centre_y);
    xx += (x - centre_x) * (x - centre_x);
    yy += (y - centre_y) * (y - centre_y);
  }
  if (similarity == Similarity::cosine_full) {
    xx = mean_and_norm(a).second;
    yy = mean_and_norm(b).second;
  }
  return {std::min(xx, yy) < 1e-15 ? 0 : xy / std::sqrt(xx * yy), count};
}

void check_search(const RandomNet& random, Number user, Similarity similarity) {
  std::vector<Scanned> expected(RandomNet::users);
  for (Number other = 0; other < RandomNet::users; ++other) {
    expected[other] = flat_scan(random.net, random.cases[user], random.cases[other], similarity);
  }
  expected[user].similarity = excluded;
  const double tolerance = similarity == Similarity::agreement ? 1e-3 : 1e-8;
  on_every_target([&] {
    TargetCase target;
    target.load(random.net, Side::users, user);
    REQUIRE(target.arcs == random.cases[user]);
    Search search;
    search.run(random.net, target, {similarity});
    int wrong = 0;
    for (Number other = 0; other < RandomNet::users; ++other) {
      const double found = search.similarities()[other];
      const bool close = found == expected[other].similarity ||
                         std::abs(found - expected[other].similarity) <= tolerance;
      wrong += close && search.common()[other] == expected[other].common ? 0 : 1;
    }
    CHECK(wrong == 0);
  });
}

TEST_CASE("every instruction set finds what a flat scan finds") {
  using enum Similarity;
  for (const char* scale : {"unary", "1:5", "0:14", "-10:10:0.5", "1:255"}) {
    const RandomNet random(Scale::parse(scale));
    for (const Similarity similarity :
         {agreement, pearson, pearson_pairwise, cosine, cosine_full}) {
      for (const Number user : {0U, 4200U}) {
        INFO(std::string(scale), " similarity ", static_cast<int>(similarity), " user ", user);
        check_search(random, user, similarity);
      }
    }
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
  CHECK(search.similarities()[1] == 1);
  search.run(net, target, {Similarity::agreement});
  CHECK(search.similarities()[1] ==
        doctest::Approx(items * std::sqrt(std::log(2) / (items + 5))).epsilon(1e-3));
  CHECK(search.common()[1] == items);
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
