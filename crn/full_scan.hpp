#pragma once

#include "crn/activation.hpp"
#include "crn/baselines.hpp"

#include <vector>

namespace cairn::crn {

/// The search for a target that has very many ratings, such as an item that everyone rated.
///
/// The usual search holds the node of each of the target's raters, which here would be millions of
/// small ones. This finds the same sums from the other end: it passes over the arcs of every case
/// on the target's own side, and looks the target's rating up for each.
class FullScan {
 public:
  static constexpr std::size_t least_arcs = 100'000;
  static bool pays(const Net& net, const TargetCase& target);

  /// Sets `activations`, in order of number. They have no arcs.
  FullScan(const Net& net, const TargetCase& target, std::vector<Activation>& activations);

  /// Gives each activation, which is a user, the centre of the `residual` similarity.
  void centre_on_baselines(Baselines& baselines);
  /// The six sums of a page of cases, and their weights.
  void sum_moments(Range page, Moments<double>& sums);
  /// Each case's weighted sum of agreements, and how many ratings it shares with the target.
  void sum_agreements(std::span<double> sums, std::span<std::int32_t> common);

 private:
  /// Calls visit(case, activation's index, the case's level) for each rating in common.
  void for_each_common(Range cases, const auto& visit);

  const Net* net_;
  Side side_;
  std::span<Activation> activations_;
  std::vector<std::uint32_t> indices_;  // By number: one more than its activation's, or 0.
  ArcList arcs_;
};

}  // namespace cairn::crn
