#include "query/models/latent/ridge.hpp"

namespace cairn::query::latent {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// In standard units; docs/latent.md says how they were chosen.
constexpr double factor_penalty = 8;
constexpr double factor_penalty_per_rating = 0.03;
constexpr double bias_penalty = 3;
// This many equations stay in the first-level cache.
constexpr std::size_t batch = 64;

}  // namespace

Ridge::Ridge(const ModelData& data, crn::Side side)
    : partners_(vectors_of(data, opposite(side))),
      units_(units_of(data)),
      equations_(MatrixXd::Zero(static_cast<Index>(partners_.width()), batch)),
      gram_(equations_.rows(), equations_.rows()) {}

Index Ridge::unknowns() const { return static_cast<Index>(partners_.dimensions) + 1; }

VectorXd Ridge::penalties(std::size_t ratings) const {
  VectorXd each = VectorXd::Constant(
      unknowns(), factor_penalty + (factor_penalty_per_rating * static_cast<double>(ratings)));
  each[unknowns() - 1] = bias_penalty;
  return each;
}

double Ridge::residual(const crn::ArcList& arcs, std::size_t i) const {
  return units_.standard(arcs.levels[i]) - partners_.offset(arcs.numbers[i]);
}

void Ridge::gather(const crn::ArcList& arcs, std::size_t first, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    double* const equation = equations_.col(static_cast<Index>(i)).data();
    std::copy_n(partners_[arcs.numbers[first + i]], partners_.dimensions, equation);
    equation[partners_.dimensions] = 1;
    equation[partners_.dimensions + 1] = residual(arcs, first + i);
  }
}

VectorXd Ridge::solve(const crn::ArcList& arcs) {
  gram_.setZero();
  for (std::size_t first = 0; first < arcs.size(); first += batch) {
    const std::size_t count = std::min(batch, arcs.size() - first);
    gather(arcs, first, count);
    add_gram({equations_.data(), count * partners_.width()}, partners_.width(), gram_.data());
  }
  const Index n = unknowns();
  gram_.diagonal().head(n) += penalties(arcs.size());
  normal_.compute(gram_.topLeftCorner(n, n));
  return normal_.solve(gram_.row(n).head(n).transpose());
}

// The dual form has an unknown for each rating, and not for each factor.
VectorXd Ridge::solve_only(const crn::ArcList& arcs) {
  if (arcs.size() > std::min(batch, partners_.dimensions / 2)) return solve(arcs);
  gather(arcs, 0, arcs.size());
  const auto count = static_cast<Index>(arcs.size());
  const auto known = equations_.topLeftCorner(unknowns(), count);
  const MatrixXd scaled = known.array().colwise() / penalties(arcs.size()).array();
  normal_.compute(known.transpose().lazyProduct(scaled) + MatrixXd::Identity(count, count));
  return scaled * normal_.solve(equations_.row(unknowns()).head(count).transpose());
}

std::vector<double> Ridge::shares(const crn::ArcList& arcs, crn::Number partner) const {
  const auto coefficients = [&](crn::Number number) {
    VectorXd row = Eigen::VectorXf::Map(partners_[number], unknowns()).cast<double>();
    row[unknowns() - 1] = 1;
    return row;
  };
  const VectorXd influence = normal_.solve(coefficients(partner));
  std::vector<double> each(arcs.size());
  for (std::size_t i = 0; i < arcs.size(); ++i) {
    each[i] = residual(arcs, i) * influence.dot(coefficients(arcs.numbers[i]));
  }
  return each;
}

}  // namespace cairn::query::latent
