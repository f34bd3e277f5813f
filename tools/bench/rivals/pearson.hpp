#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "tools/bench/table.hpp"

namespace cairn::bench {

/// n, X, Y, X², Y² and XY, summed over the items that two cases share, as one SIMD vector. X is the
/// target's level and Y the other's.
using NarrowSums [[gnu::vector_size(16)]] = std::uint16_t;
/// For a target so long that NarrowSums could overflow.
using WideSums [[gnu::vector_size(32)]] = std::uint32_t;

inline bool fits_narrow(std::size_t ratings, std::size_t levels) {
  return ratings * levels * levels <= std::numeric_limits<std::uint16_t>::max();
}

/// What each pair of levels adds to the sums, at x * (levels + 1) + y. Level 0, unrated, adds none.
template <class Sums>
std::vector<Sums> terms_table(std::uint32_t levels) {
  std::vector<Sums> table((levels + 1) * (levels + 1));
  for (std::uint32_t x = 1; x <= levels; ++x) {
    for (std::uint32_t y = 1; y <= levels; ++y) {
      const WideSums terms{1, x, y, x * x, y * y, x * y};
      table[(x * (levels + 1)) + y] = __builtin_convertvector(terms, Sums);
    }
  }
  return table;
}

/// The count and the sum of all a case's levels.
struct Totals {
  double count = 0;
  double sum = 0;
};

inline std::vector<Totals> totals_of(const Table& table) {
  std::vector<Totals> totals;
  totals.reserve(table.cases.size());
  for (const Table::Case& row : table.cases) {
    totals.push_back({static_cast<double>(row.levels.size()),
                      std::accumulate(row.levels.begin(), row.levels.end(), 0.0)});
  }
  return totals;
}

struct Match {
  std::uint32_t user = 0;
  double similarity = 0;
  std::uint32_t common = 0;
};

/// Keeps the k cases with the highest positive Pearson similarity to a target.
class BestMatches {
 public:
  BestMatches(std::size_t k, Totals target) : k_(k), target_(target) { heap_.reserve(k + 1); }

  template <class Sums>
  void offer(std::uint32_t user, const Sums& sums, Totals other) {
    const double common = sums[0];
    const double x = sums[1];
    const double y = sums[2];
    // Deviations from the means are scaled by the counts, which keeps them whole and exact.
    const auto [m, s] = target_;
    const auto [n, t] = other;
    const double xx = (m * ((m * sums[3]) - (2 * s * x))) + (s * s * common);
    const double yy = (n * ((n * sums[4]) - (2 * t * y))) + (t * t * common);
    const double xy = (m * ((n * sums[5]) - (t * x))) + (s * ((t * common) - (n * y)));
    // Most cases stop here, before the root and the division.
    if (xy * std::abs(xy) <= bar_squared_ * xx * yy) return;
    keep({user, xy / std::sqrt(xx * yy), sums[0]});
  }

  /// Best first.
  std::vector<Match> sorted() && {
    std::ranges::sort_heap(heap_, better);
    return std::move(heap_);
  }

 private:
  static constexpr auto better = [](const Match& a, const Match& b) {
    return a.similarity > b.similarity;
  };

  void keep(Match match) {
    heap_.push_back(match);
    std::ranges::push_heap(heap_, better);
    if (heap_.size() <= k_) return;
    std::ranges::pop_heap(heap_, better);
    heap_.pop_back();
    bar_squared_ = heap_.front().similarity * heap_.front().similarity;
  }

  std::size_t k_;
  Totals target_;
  std::vector<Match> heap_;
  double bar_squared_ = 0;
};

}  // namespace cairn::bench
