#pragma once

#include "crn/kernels/moments.hpp"
#include "crn/tallies.hpp"

#include <cairn/query.hpp>

#include <limits>

namespace cairn::crn {

/// The score of whatever must not be chosen, such as a case with nothing in common.
inline constexpr double excluded = -std::numeric_limits<double>::infinity();

/// Adding this and taking it away rounds to a multiple of 2⁻³⁶, so that scores which are equal on
/// paper tie, and rank by id, whatever order they were summed in.
inline constexpr double rounding_pivot = 0x1.8p16;
inline double rounded_score(double score) { return (score + rounding_pivot) - rounding_pivot; }

/// Applied in this order. The defaults change nothing.
struct Modifiers {
  double shrink = 0;
  double amplify = 1;
  double significance = 0;

  bool operator==(const Modifiers&) const = default;
};

/// What turns sums into a similarity.
struct Formula {
  Similarity similarity = Similarity::pearson;
  Tally target;
  double zero = 0;         ///< The level that the value 0 has, for formulas on raw values.
  double target_bias = 0;  ///< For `residual`.
  double step = 1;         ///< The value of one level.
};

/// Consecutive cases of one page. Every array has `extent` entries, a multiple of group_size.
struct CasePage {
  Tallies tallies;
  const double* biases;  ///< For `residual`.
  std::size_t extent;
  double* similarities;
  std::int32_t* common;
};

/// Finishes sums into similarities and counts.
void finish(const Moments<std::int32_t>& sums, const Formula& formula, const CasePage& page);
void finish(const Moments<double>& sums, const Formula& formula, const CasePage& page);

void modify(const Modifiers& modifiers, const std::int32_t* common, std::span<double> similarities);

struct Damping {
  double factor = 1;
  /// Also divides by (count + 2)^⅝, which holds back what has many arcs.
  bool by_size = false;
};

/// Damps sums by the counts of their tallies. A sum of zero, or one for a number with no ratings,
/// becomes `excluded`.
void damp(const std::int32_t* sums, const std::int32_t* counts, const Damping& damping,
          std::span<double> scores);

}  // namespace cairn::crn
