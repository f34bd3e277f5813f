#include "query/models/latent/kernels.hpp"

#include "crn/kernels/targets.hpp"

#include <array>

#define HWY_TARGET_INCLUDE "query/models/latent/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::query::latent::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, row_unit>;
using Real = hn::Vec<Doubles>;

HWY_INLINE Real widen(const float* lanes) {
  return hn::PromoteTo(Doubles(), hn::LoadU(hn::Rebind<float, Doubles>(), lanes));
}

void multiply_rows(const float* rows, std::span<const double> vector, std::span<double> out) {
  const Doubles d;
  for (double& product : out) {
    Real sum = hn::Zero(d);
    for (std::size_t i = 0; i < vector.size(); i += hn::Lanes(d)) {
      sum = hn::MulAdd(widen(rows + i), hn::LoadU(d, &vector[i]), sum);
    }
    product = hn::GetLane(hn::SumOfLanes(d, sum));
    rows += vector.size();
  }
}

void add_row(const float* row, double factor, std::span<double> sum) {
  const Doubles d;
  for (std::size_t i = 0; i < sum.size(); i += hn::Lanes(d)) {
    hn::StoreU(hn::MulAdd(widen(row + i), hn::Set(d, factor), hn::LoadU(d, &sum[i])), d, &sum[i]);
  }
}

// A tile of the result stays in registers while every row passes.
void add_gram(std::span<const double> rows, std::size_t width, double* gram) {
  const Doubles d;
  for (std::size_t i = 0; i < width; i += row_unit) {
    for (std::size_t j = i; j < width; j += hn::Lanes(d)) {
      double* const corner = gram + (i * width) + j;
      std::array<Real, row_unit> tile;
      for (std::size_t k = 0; k < row_unit; ++k) tile[k] = hn::LoadU(d, corner + (k * width));
      for (std::size_t row = 0; row < rows.size(); row += width) {
        const Real across = hn::LoadU(d, &rows[row + j]);
        for (std::size_t k = 0; k < row_unit; ++k) {
          tile[k] = hn::MulAdd(hn::Set(d, rows[row + i + k]), across, tile[k]);
        }
      }
      for (std::size_t k = 0; k < row_unit; ++k) hn::StoreU(tile[k], d, corner + (k * width));
    }
  }
}

}  // namespace cairn::query::latent::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::query::latent {

HWY_EXPORT(multiply_rows);
HWY_EXPORT(add_row);
HWY_EXPORT(add_gram);

void multiply_rows(const float* rows, std::span<const double> vector, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(multiply_rows)(rows, vector, out);
}

void add_row(const float* row, double factor, std::span<double> sum) {
  HWY_DYNAMIC_DISPATCH(add_row)(row, factor, sum);
}

void add_gram(std::span<const double> rows, std::size_t width, double* gram) {
  HWY_DYNAMIC_DISPATCH(add_gram)(rows, width, gram);
}

}  // namespace cairn::query::latent
#endif
