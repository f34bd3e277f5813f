#pragma once

#include "tests/query/models/latent/tables.hpp"

// svd and pca as the texts give them, on a matrix that is written out.

namespace cairn::test::latent {

using Dense = std::vector<std::vector<double>>;

/// The matrix whose eigenvectors are taken, over what has ratings.
Dense dense_moments(const Table& table, const Scale& scale, const query::LatentSpec& spec);

/// The cosine of one case with each. One with no ratings is crn::excluded.
std::vector<double> dense_cosines(const Table& table, const Scale& scale,
                                  const query::LatentSpec& spec, crn::Number target);

}  // namespace cairn::test::latent
