#pragma once

#include "crn/buffer.hpp"

#include <cmath>
#include <cstdint>
#include <span>

// The steps of a list that treat each peer, or each candidate, by itself. Every array is aligned
// and padded to a multiple of group_size.

namespace cairn::crn {

/// Raises each value, which is from 0 to 1, to a power. No result is below 2⁻⁴⁰.
void raise_to(float power, std::span<float> values);

/// Sets each weight to (count + 2) to the power −rarity, which favours what has few ratings.
void rarity_weights(std::span<const std::int32_t> counts, float rarity, Buffer<float>& weights);

struct WeightedColumns {
  float unit;      ///< What one unit of the result stands for.
  double product;  ///< Σ sum × weight × sum.
};
/// Sets `weighted` to sum × weight, in whole units that fit 16 signed bits. Zeroes the sums.
WeightedColumns weigh_columns(std::span<std::int32_t> sums, const float* weights,
                              std::int32_t* weighted);

/// Turns the support that peers gave a candidate, in whole units, into its score.
struct SupportFormula {
  float unit;
  float count_offset;
  float novelty;

  /// What one unit of support is worth to a candidate with so many ratings.
  [[nodiscard]] double worth(std::int64_t count) const {
    return unit * std::pow(static_cast<double>(count) + count_offset, -novelty);
  }
};
/// A candidate whose support is not positive is `excluded`.
void score_support(const std::int32_t* support, const std::int32_t* counts,
                   const SupportFormula& formula, std::span<double> scores);

}  // namespace cairn::crn
