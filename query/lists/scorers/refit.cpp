#include "query/lists/scorers/refit.hpp"

#include "crn/preference.hpp"

#include <numeric>

namespace cairn::query {

double Refit::dot(std::size_t peer, const double* dense) const {
  const crn::ArcList& arcs = profiles_[peer];
  const auto term = [&](std::size_t i) { return worths_[arcs.levels[i]] * dense[arcs.numbers[i]]; };
  std::array<double, 4> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= arcs.size(); i += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += term(i + lane);
  }
  for (; i < arcs.size(); ++i) sums[0] += term(i);
  return std::reduce(sums.begin(), sums.end());
}

void Refit::add(std::size_t peer, double weight, double* dense) const {
  const crn::Number* const numbers = profiles_[peer].numbers.data();
  const crn::Level* const levels = profiles_[peer].levels.data();
  for (std::size_t i = 0, size = profiles_[peer].size(); i < size; ++i)
    dense[numbers[i]] += weight * worths_[levels[i]];
}

// Solves (AAᵀ + ridge / priors) w = A r for the peers' profiles A, with the priors as
// preconditioner.
void Refit::run(const crn::Net& net, const crn::TargetCase& target,
                std::span<const crn::Arcs* const> peers, std::span<const double> priors,
                std::size_t steps, double ridge) {
  const crn::Preference preference(net.scale());
  // The fit is mostly of what was rated, and only a little of how.
  for (int level = 1; level <= net.scale().levels(); ++level) {
    worths_[static_cast<std::size_t>(level)] = std::pow(preference.of(level), 0.25);
  }
  profiles_.resize(std::max(profiles_.size(), peers.size()));
  for (std::size_t peer = 0; peer < peers.size(); ++peer) peers[peer]->list(profiles_[peer]);

  std::vector<double> change(net.limit(opposite(target.side)));
  for (std::size_t i = 0; i < target.arcs.size(); ++i)
    change[target.arcs.numbers[i]] = worths_[target.arcs.levels[i]] * target.weight(i);
  fitted_.assign(change.size(), 0);
  weights_.assign(peers.size(), 0);
  std::vector<double> residual(peers.size());
  std::vector<double> direction(peers.size());
  for (std::size_t peer = 0; peer < peers.size(); ++peer) residual[peer] = dot(peer, change.data());

  double first_size = 0;
  double last_size = 0;
  for (std::size_t step = 0; step < steps; ++step) {
    double size = 0;
    for (std::size_t peer = 0; peer < peers.size(); ++peer)
      size += priors[peer] * residual[peer] * residual[peer];
    if (step == 0) first_size = size;
    if (size <= first_size * 1e-12) return;
    std::ranges::fill(change, 0);
    double curvature = 0;
    for (std::size_t peer = 0; peer < peers.size(); ++peer) {
      direction[peer] =
          (priors[peer] * residual[peer]) + (step > 0 ? size / last_size * direction[peer] : 0);
      add(peer, direction[peer], change.data());
      curvature += ridge / priors[peer] * direction[peer] * direction[peer];
    }
    const double length = size / (curvature + std::transform_reduce(change.begin(), change.end(),
                                                                    change.begin(), 0.0));
    for (std::size_t i = 0; i < change.size(); ++i) fitted_[i] += length * change[i];
    for (std::size_t peer = 0; peer < peers.size(); ++peer) {
      weights_[peer] += length * direction[peer];
      if (step + 1 < steps)
        residual[peer] -=
            length * (dot(peer, change.data()) + (ridge / priors[peer] * direction[peer]));
    }
    last_size = size;
  }
}

}  // namespace cairn::query
