#pragma once

#include <cstddef>
#include <span>

namespace cairn::query::latent {

/// Every row that a kernel takes is padded to a multiple of this.
inline constexpr std::size_t row_unit = 8;

/// Sets each of `out` to the product of `vector` with the next row of that length.
void multiply_rows(const float* rows, std::span<const double> vector, std::span<double> out);

/// Adds `factor` times a row to `sum`.
void add_row(const float* row, double factor, std::span<double> sum);

/// Adds AᵀA to a square matrix, for the rows of A. Only entries [i × width + j] with j ≥ i are
/// certain to be updated.
void add_gram(std::span<const double> rows, std::size_t width, double* gram);

}  // namespace cairn::query::latent
