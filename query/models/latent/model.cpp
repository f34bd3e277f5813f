#include "query/models/latent/model.hpp"

#include "crn/kernels/finish.hpp"
#include "query/models/latent/factorize.hpp"
#include "query/models/latent/moments.hpp"
#include "query/models/latent/projection.hpp"

#include <cairn/error.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace cairn::query {
namespace {

constexpr crn::Number max_table_rows = 200;

std::vector<double> inverse_lengths(const latent::Vectors& rows) {
  std::vector<double> inverses(rows.present.size());
  for (crn::Number number = 0; number < inverses.size(); ++number) {
    const double square = std::accumulate(rows[number], rows[number] + rows.dimensions, 0.0,
                                          [](double sum, double x) { return sum + (x * x); });
    inverses[number] = square > 0 ? 1 / std::sqrt(square) : 0;
  }
  return inverses;
}

}  // namespace

// What compare() needs beyond the stored numbers.
struct LatentModel::Geometry {
  std::optional<latent::Projection> projection;  ///< For svd and pca.
  crn::PerSide<std::vector<double>> inverse_lengths;
};

LatentModel LatentModel::fit(const crn::Net& net, const LatentSpec& spec,
                             const crn::Workers& workers, const Progress& progress) {
  const Progress report = progress ? progress : [](double) {};
  LatentModel model(spec, spec.method == Method::mf
                              ? latent::factorize(net, spec.dimensions, workers, report)
                              : latent::decompose(net, spec, workers, report));
  report(1);
  return model;
}

LatentModel::LatentModel(const LatentSpec& spec, ModelData data)
    : spec_(spec), data_(std::make_shared<ModelData>(std::move(data))) {
  latent::check_shape(*data_, spec.dimensions);
  auto geometry = std::make_shared<Geometry>();
  if (spec.method != Method::mf) geometry->projection.emplace(spec, *data_);
  for (const crn::Side side : crn::both_sides) {
    geometry->inverse_lengths[side] = inverse_lengths(latent::vectors_of(*data_, side));
  }
  geometry_ = std::move(geometry);
}

std::size_t LatentModel::dimensions() const { return latent::dimensions_of(*data_); }

crn::Number LatentModel::limit(crn::Side side) const {
  return static_cast<crn::Number>(latent::vectors_of(*data_, side).present.size());
}

LatentModel LatentModel::renumbered(const crn::PerSide<NumberMap>& maps) const {
  return {spec_, latent::renumbered(*data_, maps)};
}

void LatentModel::compare(const crn::Net& net, const crn::TargetCase& target,
                          std::span<double> cosines) const {
  const auto direction =
      spec_.method == Method::mf
          ? latent::folded_direction(*data_, target)
          : geometry_->projection->direction(net.scale(), target.arcs, target.tally.mean());
  if (!direction) {
    std::ranges::fill(cosines, crn::excluded);
    return;
  }
  const latent::Vectors cases = latent::vectors_of(*data_, target.side);
  const std::vector<double>& inverses = geometry_->inverse_lengths[target.side];
  latent::multiply(cases, *direction, cosines);
  for (std::size_t i = 0; i < std::min(cosines.size(), inverses.size()); ++i) {
    cosines[i] = crn::rounded_score(cosines[i] * inverses[i]);
  }
  latent::exclude_absent(net, target.side, cases, cosines);
}

Covariances covariance_table(const crn::Net& net, const LatentSpec& spec) {
  if (spec.method == Method::mf) {
    throw Error(ErrorKind::invalid_input, "mf has no covariance matrix; svd and pca do");
  }
  const crn::Side side = opposite(spec.peers);
  const crn::Number rows = net.totals().known[side];
  if (rows > max_table_rows) {
    throw Error(
        ErrorKind::invalid_input,
        fmt::format("the matrix has {} rows, and at most {} can be shown", rows, max_table_rows));
  }
  if (rows == 0) return {};

  const latent::RatingMatrix ratings = latent::read_matrix(net);
  const crn::Workers alone(1);
  Covariances table;
  for (const crn::Number number : ratings[side].numbers)
    table.ids.emplace_back(net.name(side, number));
  table.values = latent::second_moments(ratings, net.scale(), spec, alone).written_out();
  return table;
}

}  // namespace cairn::query
