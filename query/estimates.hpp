#pragma once

#include "crn/workers.hpp"
#include "query/plan.hpp"
#include "query/workspace.hpp"

namespace cairn::query {

/// Estimates ratings by the workspace's target, from one search for similar users.
class Estimator {
 public:
  Estimator(const crn::Net& net, Workspace& work, const Plan& plan);

  /// No number means an unknown item.
  Estimate estimate(std::optional<Number> item);
  /// Sets the workspace's scores to every item's estimate; `excluded` for those with no peers.
  void estimate_all();

 private:
  void search();
  [[nodiscard]] double baseline(std::optional<Number> item) const;
  [[nodiscard]] double combine(Number item, std::span<const Peer> peers) const;
  [[nodiscard]] double to_value(double level) const;

  const crn::Net* net_;
  Workspace* work_;
  Plan plan_;
  double target_bias_ = 0;
  bool searched_ = false;
};

std::vector<Estimate> estimate_pairs(const crn::Net& net, std::span<const Pair> pairs,
                                     const Plan& plan, const crn::Workers& workers);

}  // namespace cairn::query
