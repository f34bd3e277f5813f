#pragma once

#include "crn/arcs.hpp"

#include <span>

namespace cairn::crn {

/// One block's six sums over common ratings, in levels: n, ΣX, ΣY, ΣX², ΣY² and ΣXY.
template <class T>
struct Moments {
  // The extra line keeps the arrays from competing for the same cache sets.
  using Sums = std::array<T, block_size + (cache_line / sizeof(T))>;
  alignas(cache_line) Sums n, x, y, xx, yy, xy;
  /// Σ weight, which takes the place of n in the formulas. Only weighted sums fill it.
  alignas(cache_line) Sums weight;
};

/// What one activated item passes along each of its arcs.
struct Activation {
  const Arcs* arcs = nullptr;
  Number number = 0;
  Level x = 0;        ///< The target's level.
  double weight = 1;  ///< Multiplies every term.
  double centre = 0;  ///< Is taken from both X and Y.
};

/// An activated item's codes in the block at hand.
struct ActiveRow {
  const std::uint8_t* codes;
  const Activation* activation;
};

/// Sets the first `extent` sums, exactly, from unweighted rows of nibbles that are ordered by X.
void sum_rows(std::span<const ActiveRow> rows, int levels, std::size_t extent,
              Moments<std::int32_t>& sums);
/// The same for any rows, with their weights and centres.
void sum_weighted_rows(std::span<const ActiveRow> rows, bool wide, std::size_t extent,
                       Moments<double>& sums);

/// Weights of at most this many units leave a 32-bit sum room for several rows.
inline constexpr double most_weight_units = 1U << 23U;
/// The same, twice as fast, for uncentred rows of nibbles whose weights are whole `unit`s.
void sum_fixed_rows(std::span<const ActiveRow> rows, int levels, double unit, std::size_t extent,
                    Moments<double>& sums);

}  // namespace cairn::crn
