#include "query/models/latent/eigenvectors.hpp"

#include <cairn/error.hpp>

#include <Spectra/SymEigsSolver.h>
#include <Eigen/Eigenvalues>

namespace cairn::query::latent {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr Index largest_dense = 128;
constexpr Index most_restarts = 1000;
constexpr double tolerance = 1e-11;
// An eigenvalue below this share of the largest is rounding noise.
constexpr double eigenvalue_noise = 1e-12;

// Largest first.
struct Eigenpairs {
  VectorXd values;
  MatrixXd vectors;
};

Index lanczos_basis(Index count) { return (2 * count) + 20; }

Eigenpairs solve_dense(const Symmetric& matrix) {
  const auto size = static_cast<Index>(matrix.size);
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(
      MatrixXd(MatrixXd::Map(matrix.written_out().data(), size, size)));
  return {solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse()};
}

// A / unit + I. Spectra's tolerance is relative, which an eigenvalue of zero could never meet.
struct Shifted {
  using Scalar = double;

  [[nodiscard]] Index rows() const { return static_cast<Index>(matrix->size); }
  [[nodiscard]] Index cols() const { return rows(); }
  void perform_op(const double* in, double* out) const {
    matrix->multiply({in, matrix->size}, {out, matrix->size});
    for (std::size_t i = 0; i < matrix->size; ++i) out[i] = (out[i] / unit) + in[i];
    on_product();
  }

  const Symmetric* matrix;
  double unit;
  std::function<void()> on_product;
};

Eigenpairs solve_lanczos(const Symmetric& matrix, Index count, const Progress& progress) {
  const VectorXd start =
      Spectra::SimpleRandom<double>(1).random_vec(static_cast<Index>(matrix.size)).normalized();
  VectorXd image(start.size());
  matrix.multiply({start.data(), matrix.size}, {image.data(), matrix.size});
  if (image.norm() == 0) return {};

  // How many products it will take is unknown, so the share done only approaches 1.
  double products = 0;
  Shifted shifted{&matrix, image.norm(), [&] {
                    progress(1 - std::exp(-++products / static_cast<double>(lanczos_basis(count))));
                  }};
  Spectra::SymEigsSolver<Shifted> solver(shifted, count, lanczos_basis(count));
  solver.init(start.data());
  solver.compute(Spectra::SortRule::LargestAlge, most_restarts, tolerance);
  if (solver.info() != Spectra::CompInfo::Successful) {
    throw Error(ErrorKind::invalid_input,
                "the eigenvectors of these ratings did not converge; try other dimensions, or mf");
  }
  return {solver.eigenvalues().array() - 1, solver.eigenvectors()};
}

}  // namespace

std::vector<double> Symmetric::written_out() const {
  std::vector<double> values(size * size);
  std::vector<double> unit(size);
  for (std::size_t row = 0; row < size; ++row) {
    unit[row] = 1;
    multiply(unit, std::span(values).subspan(row * size, size));
    unit[row] = 0;
  }
  return values;
}

std::vector<std::vector<double>> leading_eigenvectors(const Symmetric& matrix, std::size_t count,
                                                      const Progress& progress) {
  const auto wanted = static_cast<Index>(std::min(count, matrix.size));
  const bool small =
      static_cast<Index>(matrix.size) <= std::max(largest_dense, lanczos_basis(wanted));
  const Eigenpairs pairs = small ? solve_dense(matrix) : solve_lanczos(matrix, wanted, progress);

  std::vector<std::vector<double>> vectors;
  for (Index i = 0; i < std::min(wanted, pairs.values.size()); ++i) {
    if (pairs.values[i] <= eigenvalue_noise * std::abs(pairs.values[0])) break;
    vectors.emplace_back(pairs.vectors.col(i).begin(), pairs.vectors.col(i).end());
  }
  return vectors;
}

}  // namespace cairn::query::latent
