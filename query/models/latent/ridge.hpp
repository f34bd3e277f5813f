#pragma once

#include "query/models/latent/vectors.hpp"

#include <Eigen/Cholesky>

namespace cairn::query::latent {

/// One step of mf: the factors and bias that best fit one user's or item's ratings, given those of
/// its partners. It refers to the model's data.
class Ridge {
 public:
  /// `side` is that of the user or item to fit.
  Ridge(const ModelData& data, crn::Side side);

  /// The factors, then the bias. Every partner in `arcs` must have a row.
  Eigen::VectorXd solve(const crn::ArcList& arcs);
  /// The same, and quicker on a few ratings, but it does not prepare for shares().
  Eigen::VectorXd solve_only(const crn::ArcList& arcs);
  /// After solve(arcs): what each rating adds to the estimate for `partner`, in standard units.
  [[nodiscard]] std::vector<double> shares(const crn::ArcList& arcs, crn::Number partner) const;

 private:
  [[nodiscard]] Eigen::Index unknowns() const;
  [[nodiscard]] Eigen::VectorXd penalties(std::size_t ratings) const;
  [[nodiscard]] double residual(const crn::ArcList& arcs, std::size_t i) const;
  /// Fills a column of `equations_` for each of these ratings: the partner's factors, 1, the
  /// residual.
  void gather(const crn::ArcList& arcs, std::size_t first, std::size_t count);

  Vectors partners_;
  Units units_;
  Eigen::MatrixXd equations_;
  Eigen::MatrixXd gram_;
  Eigen::LLT<Eigen::MatrixXd> normal_;
};

}  // namespace cairn::query::latent
