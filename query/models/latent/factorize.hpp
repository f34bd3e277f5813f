#pragma once

#include "query/models/latent/model.hpp"

namespace cairn::query::latent {

/// Fits mf by alternating least squares.
ModelData factorize(const crn::Net& net, std::size_t dimensions, const crn::Workers& workers,
                    const Progress& progress);

/// The direction of the factors that fit a target's ratings, as a row of length 1 or 0. Nothing if
/// the model knows none of what it rated.
std::optional<std::vector<double>> folded_direction(const ModelData& data,
                                                    const crn::TargetCase& target);

}  // namespace cairn::query::latent
