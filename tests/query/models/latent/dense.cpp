#include "tests/query/models/latent/dense.hpp"

#include "crn/kernels/finish.hpp"

#include <Eigen/Eigenvalues>

namespace cairn::test::latent {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

// Cases by features, without the rows and columns that have no ratings.
struct Matrices {
  MatrixXd rated;   // 1 or 0.
  MatrixXd values;  // 0 in gaps.
  MatrixXd filled;
  std::vector<Index> cases;
};

std::vector<Index> nonzero(const Eigen::VectorXd& counts) {
  std::vector<Index> places;
  for (Index i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0) places.push_back(i);
  }
  return places;
}

Matrices matrices(const Table& table, const Scale& scale, const query::LatentSpec& spec) {
  MatrixXd levels(table.size(), table[0].size());
  for (Index user = 0; user < levels.rows(); ++user) {
    std::ranges::copy(table[static_cast<std::size_t>(user)], levels.row(user).begin());
  }
  const std::vector<Index> users = nonzero(levels.rowwise().sum());
  const std::vector<Index> items = nonzero(levels.colwise().sum());
  const MatrixXd kept = levels(users, items);
  const MatrixXd rated = kept.cwiseMin(1);
  const MatrixXd values = rated.array() * (scale.low() + (scale.step() * (kept.array() - 1)));
  MatrixXd filled = values;
  for (Index u = 0; u < kept.rows(); ++u) {
    for (Index i = 0; i < kept.cols(); ++i) {
      if (rated(u, i) > 0) continue;
      filled(u, i) = spec.fill == Fill::row ? values.row(u).sum() / rated.row(u).sum()
                                            : values.col(i).sum() / rated.col(i).sum();
    }
  }
  if (spec.peers == crn::Side::users) return {rated, values, filled, users};
  return {rated.transpose(), values.transpose(), filled.transpose(), items};
}

MatrixXd products(const MatrixXd& columns) { return columns.transpose() * columns; }

MatrixXd moments(const Matrices& m, const query::LatentSpec& spec) {
  if (spec.method == Method::svd) return products(m.filled);
  if (spec.covariance == Entries::filled) {
    return products(m.filled.rowwise() - m.filled.colwise().mean()) /
           static_cast<double>(m.filled.rows() - 1);
  }
  const Eigen::RowVectorXd means = m.values.colwise().sum().cwiseQuotient(m.rated.colwise().sum());
  const MatrixXd sums = products((m.values.rowwise() - means).cwiseProduct(m.rated));
  const MatrixXd common = products(m.rated);
  return (common.array() > 1).select(sums.array() / (common.array() - 1), 0);
}

}  // namespace

Dense dense_moments(const Table& table, const Scale& scale, const query::LatentSpec& spec) {
  const MatrixXd matrix = moments(matrices(table, scale, spec), spec);
  Dense rows;
  for (const auto& row : matrix.rowwise()) rows.emplace_back(row.begin(), row.end());
  return rows;
}

std::vector<double> dense_cosines(const Table& table, const Scale& scale,
                                  const query::LatentSpec& spec, crn::Number target) {
  const Matrices m = matrices(table, scale, spec);
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(moments(m, spec));
  const Index positive = (solver.eigenvalues().array() > 1e-7).count();
  const MatrixXd axes =
      solver.eigenvectors().rightCols(std::min(positive, static_cast<Index>(spec.dimensions)));
  const MatrixXd averaged = m.values.array().colwise() / m.rated.rowwise().sum().array();
  MatrixXd vectors = (spec.project == Entries::filled ? m.filled : averaged) * axes;
  for (auto row : vectors.rowwise()) row.normalize();

  const Index self = std::ranges::find(m.cases, target) - m.cases.begin();
  std::vector<double> all(spec.peers == crn::Side::users ? table.size() : table[0].size(),
                          crn::excluded);
  for (Index row = 0; const Index number : m.cases) {
    all[static_cast<std::size_t>(number)] = vectors.row(row++).dot(vectors.row(self));
  }
  return all;
}

}  // namespace cairn::test::latent
