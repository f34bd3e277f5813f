// The kernels of the default list, against plain loops, on every instruction set.

#include "crn/fit.hpp"

#include "crn/kernels/finish.hpp"
#include "crn/kernels/support.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/crn/every_target.hpp"

namespace cairn::crn {
namespace {

/// Peers with rows in the first block and in the short last one, and listed arcs everywhere. There
/// are more than one pass holds, and not a multiple of four.
struct RandomPeers {
  static constexpr Number items = (3 * block_size) + 200;
  static constexpr std::size_t count = 301;

  explicit RandomPeers(const Scale& of) : scale(of), lists(count) {
    std::mt19937 dice(static_cast<unsigned>(scale.levels()));
    for (std::size_t peer = 0; peer < count; ++peer) {
      for (Number item = 0; item < items; ++item) {
        const bool is_popular = item < 400 || (item >= 3 * block_size && peer % 5 == 0);
        // Peer 0 rates a whole block, which pushes its totals as high as they can go.
        const Number odds = peer == 0 && item < block_size ? 1
                            : is_popular && peer % 7 != 1  ? 4
                                                           : 900;
        if (dice() % odds != 0) continue;
        const auto level = 1 + (dice() % static_cast<unsigned>(scale.levels()));
        lists[peer].push_back(item, static_cast<Level>(level));
      }
      arcs.emplace_back(lists[peer], Side::users, scale, 1000);
    }
    for (const Arcs& one : arcs) pointers.push_back(&one);
    columns.reset(items);
    matrix.load(scale, pointers, columns);
  }

  /// Calls visit(peer, column, level) for each rating.
  void for_each_rating(const auto& visit) const {
    for (std::size_t peer = 0; peer < count; ++peer) {
      for (std::size_t i = 0; i < lists[peer].size(); ++i) {
        visit(peer, columns.position_of(lists[peer].numbers[i]).value(), lists[peer].levels[i]);
      }
    }
  }
  [[nodiscard]] std::size_t width() const { return padded(columns.numbers().size()); }

  Scale scale;
  std::vector<ArcList> lists;
  std::vector<Arcs> arcs;
  std::vector<const Arcs*> pointers;
  Renumbering columns;
  PeerMatrix matrix;
};

/// Whole numbers from −largest to largest, with both extremes common.
template <class Values>
Values random_wholes(std::size_t count, std::int32_t largest) {
  std::mt19937 dice(7);
  Values values(count);
  for (auto& value : values) {
    const auto wide = static_cast<std::int32_t>(dice() % static_cast<unsigned>(4 * largest));
    value = static_cast<Values::value_type>(
        std::clamp(wide - largest - (largest / 2), -largest, largest));
  }
  return values;
}

TEST_CASE("products with the peers' matrix are exact") {
  for (const Scale& scale : {Scale::unary(), Scale::interval(1, 5), Scale::interval(1, 41)}) {
    INFO("scale ", scale.to_string());
    RandomPeers peers(scale);
    REQUIRE(peers.columns.ranges().size() == 2);
    const auto weights =
        random_wholes<std::vector<float>>(RandomPeers::count, PeerMatrix::heaviest_weight);
    const auto values = random_wholes<Buffer<std::int32_t>>(peers.width(), INT16_MAX);
    std::array<float, Scale::max_levels + 1> by_level{};
    for (std::size_t level = 1; level < by_level.size(); ++level) {
      by_level.at(level) = static_cast<float>(level % 5);
    }

    Buffer<std::int32_t> present(peers.width(), 0);
    Buffer<std::int32_t> levelled(peers.width(), 0);
    std::vector<double> totals(RandomPeers::count);
    peers.for_each_rating([&](std::size_t peer, Number column, Level level) {
      present[column] += static_cast<std::int32_t>(weights[peer]);
      levelled[column] += static_cast<std::int32_t>(weights[peer] * by_level.at(level));
      totals[peer] += values[column];
    });

    on_every_target([&] {
      Buffer<std::int32_t> sums(peers.width(), 0);
      peers.matrix.add_levels(weights, by_level.data(), sums.data());
      CHECK(std::ranges::equal(sums, levelled));

      peers.matrix.pack_presence();
      std::ranges::fill(sums, 0);
      peers.matrix.add_present(weights, sums.data());
      CHECK(std::ranges::equal(sums, present));

      std::vector<float> found(RandomPeers::count);
      peers.matrix.sum_present(values.data(), found);
      CHECK(std::ranges::equal(found, totals, {}, {},
                               [](double total) { return static_cast<float>(total); }));
    });
  }
}

TEST_CASE("with enough steps, the fit leaves no gradient") {
  RandomPeers peers(Scale::interval(1, 5));
  std::vector<Regression::Entry> target;
  for (Number item = 0; item < 400; item += 3)
    target.push_back({*peers.columns.position_of(item), 0.8F});
  Buffer<float> importances(peers.width());
  for (std::size_t i = 0; i < importances.size(); ++i)
    importances[i] = 0.3F + (static_cast<float>(i % 7) / 10);
  std::vector<float> priors(RandomPeers::count);
  for (std::size_t i = 0; i < priors.size(); ++i) priors[i] = static_cast<float>(1 + (i % 3)) / 600;
  constexpr double ridge = 0.5;

  const auto steepest = [&](const std::vector<float>& weights) {
    std::vector<double> misses(peers.width());
    for (const auto& [column, value] : target) misses[column] = value;
    peers.for_each_rating(
        [&](std::size_t peer, Number column, Level) { misses[column] -= weights[peer]; });
    std::vector<double> slopes(weights.size());
    for (std::size_t peer = 0; peer < slopes.size(); ++peer)
      slopes[peer] = -ridge * weights[peer] / priors[peer];
    peers.for_each_rating([&](std::size_t peer, Number column, Level) {
      slopes[peer] += importances[column] * misses[column];
    });
    return std::max(std::ranges::max(slopes), -std::ranges::min(slopes));
  };
  const double at_zero = steepest(std::vector<float>(priors.size()));
  on_every_target([&] {
    CHECK(steepest(fit(peers.matrix, {target, importances, priors, ridge}, 30)) < 1e-3 * at_zero);
  });
}

TEST_CASE("powers agree with the standard library's") {
  Buffer<std::int32_t> counts(2 * group_size);
  Buffer<float> fractions(counts.size());
  for (std::size_t i = 0; i < counts.size(); ++i) {
    counts[i] = static_cast<std::int32_t>(std::pow(1.085, i)) - 1;
    fractions[i] = static_cast<float>(i + 1) / static_cast<float>(counts.size());
  }
  const auto support = random_wholes<Buffer<std::int32_t>>(counts.size(), 1'000'000);
  const auto near = [](double found, double exact) { return std::abs(found / exact - 1) < 2e-5; };

  on_every_target([&] {
    Buffer<float> weights;
    rarity_weights(counts, 0.3F, weights);
    Buffer<float> raised = fractions;
    raise_to(2.5F, raised);
    const SupportFormula formula{.unit = 1e-6F, .count_offset = 7, .novelty = -0.4F};
    Buffer<double> scores(counts.size());
    score_support(support.data(), counts.data(), formula, scores);
    for (std::size_t i = 0; i < counts.size(); ++i) {
      CHECK(near(weights[i], std::pow(counts[i] + 2.0, -0.3)));
      CHECK(near(raised[i], std::pow(fractions[i], 2.5)));
      CHECK((support[i] > 0 ? near(scores[i], support[i] * formula.worth(counts[i]))
                            : scores[i] == excluded));
    }
  });
}

}  // namespace
}  // namespace cairn::crn
