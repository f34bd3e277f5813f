#pragma once

#include "crn/preference.hpp"

#include <cmath>
#include <span>

namespace cairn::crn {

/// Turns the support that peers gave a candidate into its score.
///
/// With E the support that a candidate with so many raters would get by chance, the score is
/// (support / (1 + E)^novelty + hedge × a) × E / (E + hedge). Where E is far above
/// the hedge, that is the support; where it is far below, popularity, raised by any support. The
/// appeal a is 1.4 × its mean preference, counted up to 0.6, so only the poorly rated lose ground.
struct SupportFormula {
  double unit = 1;    ///< Of the sums.
  double chance = 0;  ///< E for each rater.
  double novelty = 0;
  double hedge = 0;
  Preference preference;

  /// What support of 1 adds to the score.
  [[nodiscard]] double worth(double raters) const {
    const double expected = chance * raters;
    return std::pow(1 + expected, -novelty) * expected / (expected + hedge);
  }
};

/// Scores part of a page. What scores nothing is `excluded`.
void score_support(const std::uint32_t* sums, Tallies tallies, const SupportFormula& formula,
                   std::span<float> scores);

}  // namespace cairn::crn
