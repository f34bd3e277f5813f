#pragma once

#include "crn/activation.hpp"

namespace cairn::query {

/// Similar users repeat each other, and a vote counts each repetition. This finds the weights with
/// which their profiles, added up, best match the target's: ridge regression, by a few steps of
/// conjugate gradients.
class Refit {
 public:
  /// `priors` say how freely each peer's weight may grow.
  void run(const crn::Net& net, const crn::TargetCase& target,
           std::span<const crn::Arcs* const> peers, std::span<const double> priors,
           std::size_t steps, double ridge);

  /// By peer. Some are negative.
  [[nodiscard]] std::span<const double> weights() const { return weights_; }
  /// By number on the other side: the weighted sum of the peers' profiles.
  [[nodiscard]] std::span<const double> fitted() const { return fitted_; }
  /// What a rating counts for in a profile.
  [[nodiscard]] double worth(crn::Level level) const { return worths_[level]; }

 private:
  [[nodiscard]] double dot(std::size_t peer, const double* dense) const;
  void add(std::size_t peer, double weight, double* dense) const;

  std::array<double, Scale::max_levels + 1> worths_{};
  std::vector<crn::ArcList> profiles_;
  std::vector<double> weights_;
  std::vector<double> fitted_;
};

}  // namespace cairn::query
