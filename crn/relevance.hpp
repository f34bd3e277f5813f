#pragma once

#include "crn/kernels/finish.hpp"
#include "crn/ranges.hpp"

namespace cairn::crn {

/// Stage 3, relevance propagation, for the six sums: terms flow along the activated arcs, are
/// summed for each case, and are finished into its similarity.
struct Relevance {
  /// Threads may run different ranges at once.
  void propagate(Range range) const;

  std::span<const Activation> activations;
  const Scale* scale;
  /// Whether any activation has a weight or a centre.
  bool weighted;
  /// If not 0, every weight is a multiple of this.
  double weight_unit;

  Formula formula;
  Modifiers modifiers;
  const TallyPages* tallies;

  // By number.
  const double* biases;  ///< For `residual`.
  double* similarities;
  std::int32_t* common;
};

}  // namespace cairn::crn
