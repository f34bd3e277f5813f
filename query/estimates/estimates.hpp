#pragma once

#include "query/peers/workspace.hpp"

namespace cairn::query {

using Contributions = std::vector<Contribution>;

/// What an estimate needs to know of a user or an item, in levels.
struct RatingSummary {
  crn::Tally tally;
  double bias = 0;
};

RatingSummary summary_of(const crn::Net& net, Workspace& work, const Plan& plan,
                         const crn::TargetCase& who);
RatingSummary summary_of(const crn::Net& net, Workspace& work, const Plan& plan, Side side,
                         Number number);

/// The value for a level, clipped if the plan says so.
double to_value(const Scale& scale, const Plan& plan, double level);

/// The estimate when there are no peers.
double fallback(const crn::Net& net, const Plan& plan, const RatingSummary& user,
                const RatingSummary& item);

/// The estimate from the peers of `own`, for `partner` on the other side; nothing if they carry no
/// weight. Adds each peer's part to `parts`, if given.
std::optional<double> combine(const crn::Net& net, Workspace& work, const Plan& plan,
                              const RatingSummary& own, const RatingSummary& partner,
                              std::span<const Peer> peers, Contributions* parts = nullptr);

/// Estimates between the workspace's target, which is on the side of the plan's peers, and any
/// partner, from one search.
class Estimator {
 public:
  Estimator(const crn::Net& net, Workspace& work, const Plan& plan);

  /// `parts` is left alone if the estimate is a fallback.
  Estimate estimate(const crn::TargetCase& partner, Contributions* parts = nullptr);

 private:
  std::optional<Estimate> from_peers(const crn::TargetCase& partner, const RatingSummary& other,
                                     Contributions* parts);
  std::optional<Estimate> from_factors(Number partner, Contributions* parts);

  const crn::Net* net_;
  Workspace* work_;
  const Plan* plan_;
  RatingSummary own_;
  bool searched_ = false;
  std::optional<LatentModel::Folded> folded_;
};

}  // namespace cairn::query
