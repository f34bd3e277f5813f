#pragma once

#include "query/models/latent/eigenvectors.hpp"
#include "query/models/latent/model.hpp"
#include "query/models/latent/rating_matrix.hpp"

// Cases are the side that gets short vectors, and features the side that is compressed.

namespace cairn::query::latent {

/// Whether a gap takes its case's mean, and not its feature's.
inline bool fills_by_case(const LatentSpec& spec) {
  return (spec.fill == Fill::row) == (spec.peers == crn::Side::users);
}

/// Refuses an observed covariance that would be too large, without reading a rating.
void check_size(const crn::Net& net, const LatentSpec& spec);

/// The features × features matrix whose eigenvectors svd or pca takes, in the scale's values. It
/// refers to `ratings` and `workers`.
Symmetric second_moments(const RatingMatrix& ratings, const Scale& scale, const LatentSpec& spec,
                         const crn::Workers& workers);

}  // namespace cairn::query::latent
