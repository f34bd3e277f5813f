#pragma once

#include "crn/arcs.hpp"
#include "crn/tallies.hpp"

#include <span>

namespace cairn::crn {

/// The six sums over common ratings, in levels, for up to a page of cases: n, ΣX, ΣY, ΣX², ΣY²
/// and ΣXY.
template <class T>
struct Moments {
  // The extra line keeps the arrays from competing for the same cache sets.
  using Sums = std::array<T, TallyPage::size + (cache_line / sizeof(T))>;
  alignas(cache_line) Sums n, x, y, xx, yy, xy;
  /// Σ weight, which takes the place of n in the formulas. Only weighted sums fill it.
  alignas(cache_line) Sums weight;
};

template <class Vector>
struct SixSums {
  Vector n, x, y, xx, yy, xy;
};

/// The six sums of consecutive cases, two to a word.
struct PackedSums {
  std::uint32_t* n_x;
  std::uint32_t* y_xx;
  std::uint32_t* yy_xy;
};

/// What one activated item passes along each of its arcs.
struct Activation {
  const Arcs* arcs = nullptr;  ///< Null in a FullScan.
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

/// Up to rows_per_pass rows, cut into runs that share the target's X. A run needs only n, ΣY and
/// ΣY²; the other three sums follow from those.
struct Pass {
  struct Run {
    const Activation* activation;
    std::size_t end;
  };

  Pass(std::span<const ActiveRow> of, std::size_t longest_run);

  [[nodiscard]] std::span<const Run> runs() const { return {runs_.data(), run_count_}; }

  std::span<const ActiveRow> rows;

 private:
  std::array<Run, rows_per_pass> runs_;
  std::size_t run_count_ = 0;
};

// Each kernel sets the first sums to those of `part`: whole groups of a block, at most a page.

/// Exactly, from unweighted rows of nibbles in runs of at most longest_exact_run(), and from
/// `listed`, which it zeroes. There is at least one pass.
void sum_rows(std::span<const Pass> passes, int levels, Range part, PackedSums listed,
              Moments<std::int32_t>& sums);
std::size_t longest_exact_run(int levels);

/// From any rows, with their weights and centres.
void sum_weighted_rows(std::span<const Pass> passes, bool wide, Range part, Moments<double>& sums);

/// Weights of at most this many units leave a 32-bit sum room for several rows.
inline constexpr double most_weight_units = 1U << 23U;
/// The same, twice as fast, for uncentred rows of nibbles whose weights are whole `unit`s.
void sum_fixed_rows(std::span<const Pass> passes, double unit, Range part, Moments<double>& sums);
std::size_t longest_fixed_run(int levels, double heaviest_units);

}  // namespace cairn::crn
