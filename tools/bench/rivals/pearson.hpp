#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "tools/bench/table.hpp"

namespace cairn::bench {

/// Sums of levels over the items that two cases share. X is the target's level.
template <class Number>
struct Sums {
  Number n = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;
};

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

  template <class Number>
  void offer(std::uint32_t user, const Sums<Number>& sums, Totals other) {
    // Deviations from the means are scaled by the counts, which keeps them whole and exact.
    const auto [m, s] = target_;
    const auto [n, t] = other;
    const double common = sums.n;
    const double xy = (m * ((n * sums.xy) - (t * sums.x))) + (s * ((t * common) - (n * sums.y)));
    const double xx = (m * ((m * sums.xx) - (2 * s * sums.x))) + (s * s * common);
    const double yy = (n * ((n * sums.yy) - (2 * t * sums.y))) + (t * t * common);
    // Most cases stop here, before the root and the division.
    if (xy * std::abs(xy) <= bar_squared_ * xx * yy) return;
    keep({user, xy / std::sqrt(xx * yy), sums.n});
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
