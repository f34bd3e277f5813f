#include "query/models/latent/vectors.hpp"

#include "crn/kernels/finish.hpp"

#include <cairn/error.hpp>

#include <cmath>
#include <numeric>

namespace cairn::query::latent {
namespace {

using crn::Side;

constexpr std::size_t leading_integers = 3;
constexpr std::size_t leading_floats = 2;

std::size_t limit_of(const ModelData& data, Side side) {
  return data.integers[side == Side::users ? 1 : 2];
}

std::size_t first_row(const ModelData& data, Side side) {
  return side == Side::users ? 0 : limit_of(data, Side::users);
}

std::size_t row_count(const ModelData& data) {
  return limit_of(data, Side::users) + limit_of(data, Side::items);
}

template <class Real>
Rows<Real> rows_in(const ModelData& data, Real* floats, Side side) {
  const std::size_t first = first_row(data, side);
  return {std::span(data.integers).subspan(leading_integers + first, limit_of(data, side)),
          floats + leading_floats + (first * row_width(dimensions_of(data))), dimensions_of(data)};
}

Units measure(const Lines& lines) {
  crn::Tally all;
  for (const crn::Level level : lines.levels) all.add(level);
  double squares = 0;
  for (const crn::Level level : lines.levels) squares += std::pow(level - all.mean(), 2);
  return {all.mean(), squares > 0 ? std::sqrt(squares / static_cast<double>(all.count)) : 1};
}

bool is_whole(const ModelData& data) {
  if (data.integers.size() < leading_integers || data.floats.size() < leading_floats) return false;
  const std::size_t rows = row_count(data);
  const std::size_t floats = data.floats.size() - leading_floats;
  return rows > 0 && data.integers.size() == leading_integers + rows && floats % rows == 0 &&
         floats / rows == row_width(dimensions_of(data)) && units_of(data).deviation > 0 &&
         std::ranges::all_of(data.floats, [](float real) { return std::isfinite(real); });
}

ModelData without_rows(std::size_t dimensions, crn::PerSide<crn::Number> limit, Units units) {
  ModelData data{{static_cast<std::uint32_t>(dimensions), limit.users, limit.items},
                 {static_cast<float>(units.mean), static_cast<float>(units.deviation)}};
  data.integers.resize(leading_integers + row_count(data));
  data.floats.resize(leading_floats + (row_count(data) * row_width(dimensions)));
  return data;
}

void give_row(ModelData& data, Side side, crn::Number number) {
  data.integers[leading_integers + first_row(data, side) + number] = 1;
}

}  // namespace

ModelData blank_model(const crn::Net& net, const RatingMatrix& matrix, std::size_t dimensions) {
  ModelData data = without_rows(dimensions, net.totals().limit, measure(matrix.users));
  for (const Side side : crn::both_sides) {
    for (const crn::Number number : matrix[side].numbers) give_row(data, side, number);
  }
  return data;
}

ModelData renumbered(const ModelData& data, const crn::PerSide<NumberMap>& maps) {
  ModelData next =
      without_rows(dimensions_of(data), {maps.users.limit, maps.items.limit}, units_of(data));
  for (const Side side : crn::both_sides) {
    const Vectors from = vectors_of(data, side);
    const Rows<float> to = rows_to_fill(next, side);
    for (crn::Number old = 0; old < from.present.size(); ++old) {
      const crn::Number number = maps[side].numbers[old];
      if (number == NumberMap::gone || !from.has(old)) continue;
      give_row(next, side, number);
      std::copy_n(from[old], from.width(), to[number]);
    }
  }
  return next;
}

void check_shape(const ModelData& data, std::size_t most_dimensions) {
  if (!is_whole(data) || dimensions_of(data) > most_dimensions) {
    throw Error(ErrorKind::damaged, "a stored latent model is damaged; run precompute again");
  }
}

std::size_t dimensions_of(const ModelData& data) { return data.integers[0]; }

Units units_of(const ModelData& data) { return {data.floats[0], data.floats[1]}; }

Vectors vectors_of(const ModelData& data, Side side) {
  return rows_in(data, data.floats.data(), side);
}

Rows<float> rows_to_fill(ModelData& data, Side side) {
  return rows_in(data, data.floats.data(), side);
}

crn::ArcList known_arcs(const Vectors& partners, const crn::ArcList& arcs) {
  crn::ArcList known;
  for (std::size_t i = 0; i < arcs.size(); ++i) {
    if (partners.has(arcs.numbers[i])) known.push_back(arcs.numbers[i], arcs.levels[i]);
  }
  return known;
}

void normalize(std::span<double> row, std::size_t dimensions, double noise) {
  row[dimensions] = 0;
  const double length = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
  for (double& entry : row) entry = length > noise ? entry / length : 0;
}

void multiply(const Vectors& rows, std::span<const double> vector, std::span<double> out) {
  const std::size_t count = std::min(out.size(), rows.present.size());
  multiply_rows(rows.floats, vector, out.first(count));
  std::ranges::fill(out.subspan(count), 0);
}

void exclude_absent(const crn::Net& net, Side side, const Vectors& rows, std::span<double> scores) {
  constexpr std::size_t page_size = crn::TallyPage::size;
  const auto count = std::min<std::size_t>({scores.size(), rows.present.size(), net.limit(side)});
  for (std::size_t first = 0; first < count; first += page_size) {
    const auto& counts = net.tally_page(side, static_cast<crn::Number>(first / page_size)).counts;
    for (std::size_t i = 0; i < std::min(page_size, count - first); ++i) {
      if (counts[i] == 0 || rows.present[first + i] == 0) scores[first + i] = crn::excluded;
    }
  }
  std::ranges::fill(scores.subspan(count), crn::excluded);
}

}  // namespace cairn::query::latent
