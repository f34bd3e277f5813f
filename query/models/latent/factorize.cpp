#include "query/models/latent/factorize.hpp"

#include "query/models/latent/ridge.hpp"

#include <random>

namespace cairn::query::latent {
namespace {

using crn::Side;

constexpr int sweeps = 12;
constexpr std::size_t lines_per_task = 64;
constexpr float first_spread = 0.3F;

// Drawn in order of id, and without a distribution, whose values differ between libraries.
void scatter(const Lines& lines, const Rows<float>& rows) {
  std::mt19937 random(1);
  for (const crn::Number number : lines.numbers) {
    std::generate_n(rows[number], rows.dimensions, [&] {
      return first_spread * ((static_cast<float>(random()) * 0x1p-32F) - 0.5F);
    });
  }
}

void refit(const RatingMatrix& ratings, Side side, ModelData& data, const crn::Workers& workers) {
  const Lines& lines = ratings[side];
  const Rows<float> rows = rows_to_fill(data, side);
  for_each_run(workers, lines.size(), lines_per_task, [&](std::size_t first, std::size_t end) {
    Ridge ridge(data, side);
    crn::ArcList arcs;
    for (std::size_t line = first; line < end; ++line) {
      list_line(lines, line, ratings[opposite(side)], arcs);
      const Eigen::VectorXd solution = ridge.solve_only(arcs);
      Eigen::VectorXf::Map(rows[lines.numbers[line]], solution.size()) = solution.cast<float>();
    }
  });
}

}  // namespace

ModelData factorize(const crn::Net& net, std::size_t dimensions, const crn::Workers& workers,
                    const Progress& progress) {
  const RatingMatrix ratings = read_matrix(net);
  ModelData data =
      blank_model(net, ratings, std::min({dimensions, ratings.users.size(), ratings.items.size()}));
  scatter(ratings.users, rows_to_fill(data, Side::users));
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    progress(static_cast<double>(sweep) / sweeps);
    refit(ratings, Side::items, data, workers);
    refit(ratings, Side::users, data, workers);
  }
  return data;
}

std::optional<std::vector<double>> folded_direction(const ModelData& data,
                                                    const crn::TargetCase& target) {
  const Vectors partners = vectors_of(data, opposite(target.side));
  const crn::ArcList arcs = known_arcs(partners, target.arcs);
  if (arcs.size() == 0) return std::nullopt;
  std::vector<double> row(partners.width());
  std::ranges::copy(Ridge(data, target.side).solve_only(arcs), row.begin());
  normalize(row, partners.dimensions, 0);
  return row;
}

}  // namespace cairn::query::latent
