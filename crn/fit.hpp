#pragma once

#include "crn/peer_matrix.hpp"

#include <span>
#include <vector>

namespace cairn::crn {

/// A ridge regression of the asker's profile on the peers' profiles. A vote counts ten
/// near-identical peers ten times; the regression shares one weight between them.
///
/// It seeks the weights w that minimise
///
///     Σ_j importance_j × (wanted_j − Σ_v w_v × rated_vj)² + ridge × Σ_v w_v² / prior_v
///
/// where j runs over the columns of the matrix, v over its peers, and rated_vj is 1 or 0.
struct Regression {
  struct Entry {
    Number column;
    float value;
  };
  std::span<const Entry> wanted;       ///< Other columns are 0.
  std::span<const float> importances;  ///< By column, padded to a multiple of group_size.
  std::span<const float> priors;       ///< By peer. How freely each weight may grow.
  double ridge;
};

/// The weights, by peer, after some steps of conjugate gradients from zero. The priors are the
/// preconditioner. Some weights are negative.
std::vector<float> fit(PeerMatrix& matrix, const Regression& regression, std::size_t steps);

/// Scales `values` so that the largest in size is `largest`, or less if so many could overflow a
/// 32-bit sum. Returns what one unit then stands for.
float scale_to_units(std::span<float> values, std::int32_t largest);

}  // namespace cairn::crn
