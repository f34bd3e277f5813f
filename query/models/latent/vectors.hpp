#pragma once

#include "query/models/latent/kernels.hpp"
#include "query/models/latent/model.hpp"
#include "query/models/latent/rating_matrix.hpp"

// How a model lies in its ModelData.
//   integers: dimensions, user limit, item limit; then for each user and item, 1 if it has a
//   vector. floats: the mean level and the deviation from it; then a row for each user and item.
// A row is the vector, then an offset (a mean level for svd and pca, a bias for mf), then zeros.

namespace cairn::query::latent {

/// Leaves room for one more entry, where Ridge puts a rating.
constexpr std::size_t row_width(std::size_t dimensions) {
  return crn::parts_of(dimensions + 2, row_unit) * row_unit;
}

/// A view of one side's rows, by number.
template <class Real>
struct Rows {
  std::span<const std::uint32_t> present;
  Real* floats;
  std::size_t dimensions;

  [[nodiscard]] std::size_t width() const { return row_width(dimensions); }
  [[nodiscard]] bool has(crn::Number number) const {
    return number < present.size() && present[number] != 0;
  }
  [[nodiscard]] Real* operator[](crn::Number number) const { return floats + (number * width()); }
  [[nodiscard]] Real& offset(crn::Number number) const { return (*this)[number][dimensions]; }
};
using Vectors = Rows<const float>;

/// Takes levels to standard units, in which one penalty suits every scale.
struct Units {
  double mean;
  double deviation;

  [[nodiscard]] double standard(double level) const { return (level - mean) / deviation; }
  [[nodiscard]] double level(double standard) const { return mean + (standard * deviation); }
};

/// A model of the matrix with every row zero.
ModelData blank_model(const crn::Net& net, const RatingMatrix& matrix, std::size_t dimensions);
/// The same rows under other numbers.
ModelData renumbered(const ModelData& data, const crn::PerSide<NumberMap>& maps);
/// Throws ErrorKind::damaged unless the functions below can read it.
void check_shape(const ModelData& data, std::size_t most_dimensions);

std::size_t dimensions_of(const ModelData& data);
Units units_of(const ModelData& data);
Vectors vectors_of(const ModelData& data, crn::Side side);
Rows<float> rows_to_fill(ModelData& data, crn::Side side);

/// The ratings of partners that have a row.
crn::ArcList known_arcs(const Vectors& partners, const crn::ArcList& arcs);
/// Clears a row's offset and scales it to length 1, or to 0 if it is no longer than `noise`.
void normalize(std::span<double> row, std::size_t dimensions, double noise);
/// Sets `out` to each row's product with `vector`, or 0 past the last row.
void multiply(const Vectors& rows, std::span<const double> vector, std::span<double> out);
/// Marks padding, numbers that have no vector, and numbers that have no rating now.
void exclude_absent(const crn::Net& net, crn::Side side, const Vectors& rows,
                    std::span<double> scores);

}  // namespace cairn::query::latent
