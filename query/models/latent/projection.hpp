#pragma once

#include "query/models/latent/vectors.hpp"

namespace cairn::query::latent {

/// Takes a case's ratings to its short vector under svd or pca. It refers to the model's data.
class Projection {
 public:
  Projection(const LatentSpec& spec, const ModelData& data);

  /// The direction of the case's vector, as a row of length 1 or 0. Nothing if the model knows none
  /// of what it rated.
  [[nodiscard]] std::optional<std::vector<double>> direction(const Scale& scale,
                                                             const crn::ArcList& arcs,
                                                             double mean_level) const;

 private:
  Vectors axes_;
  bool filled_;
  bool by_case_;
  // A case of nothing but gaps is a sum of these: Σ e_j, and Σ (mean level of j) e_j.
  std::vector<double> ones_, means_;
};

/// Fits svd or pca.
ModelData decompose(const crn::Net& net, const LatentSpec& spec, const crn::Workers& workers,
                    const Progress& progress);

}  // namespace cairn::query::latent
