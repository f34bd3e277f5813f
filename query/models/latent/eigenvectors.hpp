#pragma once

#include <cairn/query.hpp>

#include <span>

namespace cairn::query::latent {

/// A symmetric matrix, known only by its products.
struct Symmetric {
  std::size_t size;
  std::function<void(std::span<const double> in, std::span<double> out)> multiply;

  [[nodiscard]] std::vector<double> written_out() const;
};

/// Unit eigenvectors of at most `count` of the largest eigenvalues, largest first. Those of
/// eigenvalues that are not positive are left out: they are arbitrary, or describe no variance.
std::vector<std::vector<double>> leading_eigenvectors(const Symmetric& matrix, std::size_t count,
                                                      const Progress& progress);

}  // namespace cairn::query::latent
