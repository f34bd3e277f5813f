#include "query/models/latent/projection.hpp"

#include "query/models/latent/moments.hpp"

#include <cmath>

namespace cairn::query::latent {
namespace {

// Axes are kept as floats, so a vector this much shorter than its ratings has no real direction.
constexpr double noise = 1e-6;
constexpr std::size_t cases_per_task = 256;

void keep_axes(const Lines& features, const std::vector<std::vector<double>>& axes,
               const Rows<float>& rows) {
  for (std::size_t line = 0; line < features.size(); ++line) {
    const crn::Number number = features.numbers[line];
    for (std::size_t i = 0; i < axes.size(); ++i)
      rows[number][i] = static_cast<float>(axes[i][line]);
    rows.offset(number) = static_cast<float>(features.means[line]);
  }
}

}  // namespace

Projection::Projection(const LatentSpec& spec, const ModelData& data)
    : axes_(vectors_of(data, opposite(spec.peers))),
      filled_(spec.project == Entries::filled),
      by_case_(fills_by_case(spec)),
      ones_(axes_.width()),
      means_(axes_.width()) {
  for (crn::Number feature = 0; feature < axes_.present.size(); ++feature) {
    add_row(axes_[feature], 1, ones_);
    add_row(axes_[feature], axes_.offset(feature), means_);
  }
}

std::optional<std::vector<double>> Projection::direction(const Scale& scale,
                                                         const crn::ArcList& arcs,
                                                         double mean_level) const {
  const auto value = [&](double level) { return scale.value_of(0) + (scale.step() * level); };
  std::vector<double> vector(axes_.width());
  for (std::size_t i = 0; filled_ && i < axes_.dimensions; ++i) {
    vector[i] = by_case_ ? value(mean_level) * ones_[i]
                         : (value(0) * ones_[i]) + (scale.step() * means_[i]);
  }

  bool known = false;
  double squares = 0;
  for (std::size_t i = 0; i < arcs.size(); ++i) {
    const crn::Number feature = arcs.numbers[i];
    if (!axes_.has(feature)) continue;
    const double rating = value(arcs.levels[i]);
    const double filling = filled_ ? value(by_case_ ? mean_level : axes_.offset(feature)) : 0;
    add_row(axes_[feature], rating - filling, vector);
    squares += (rating * rating) + (filling * filling);
    known = true;
  }
  if (!known) return std::nullopt;

  normalize(vector, axes_.dimensions, noise * std::sqrt(squares));
  return vector;
}

ModelData decompose(const crn::Net& net, const LatentSpec& spec, const crn::Workers& workers,
                    const Progress& progress) {
  check_size(net, spec);
  const Scale& scale = net.scale();
  const RatingMatrix ratings = read_matrix(net);
  const Lines& cases = ratings[spec.peers];
  const Lines& features = ratings[opposite(spec.peers)];
  const auto axes = leading_eigenvectors(second_moments(ratings, scale, spec, workers),
                                         spec.dimensions, progress);
  ModelData data = blank_model(net, ratings, axes.size());
  keep_axes(features, axes, rows_to_fill(data, opposite(spec.peers)));

  const Projection projection(spec, data);
  const Rows<float> rows = rows_to_fill(data, spec.peers);
  for_each_run(workers, cases.size(), cases_per_task, [&](std::size_t first, std::size_t end) {
    crn::ArcList arcs;
    for (std::size_t line = first; line < end; ++line) {
      list_line(cases, line, features, arcs);
      const auto direction = projection.direction(scale, arcs, cases.means[line]);
      std::ranges::transform(*direction, rows[cases.numbers[line]],
                             [](double entry) { return static_cast<float>(entry); });
    }
  });
  return data;
}

}  // namespace cairn::query::latent
