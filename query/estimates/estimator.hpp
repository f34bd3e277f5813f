#pragma once

#include "query/estimates/formula.hpp"
#include "query/peers/similarities.hpp"

#include <optional>

namespace cairn::query {

/// Estimates the ratings between one target and any number of partners on the other side, from a
/// single search. With user peers the target is a user and the partners are items; with item peers
/// it is the reverse.
class Estimator {
 public:
  /// All three must outlive this.
  Estimator(const crn::Net& net, const crn::TargetCase& target, const Plan& plan);

  /// Adds what the estimate is made of to `reasons`, if given. A fallback has none.
  Estimate estimate(const crn::TargetCase& partner, Contributions* reasons = nullptr);

 private:
  std::vector<Peer> peers_among(const crn::TargetCase& partner);
  std::optional<Estimate> from_peers(const crn::TargetCase& partner, const RatingSummary& other,
                                     Contributions* reasons);
  std::optional<Estimate> from_factors(Number partner, Contributions* reasons);

  const crn::Net* net_;
  const crn::TargetCase* target_;
  const Plan* plan_;
  EstimateFormula formula_;
  RatingSummary own_;
  // These are made on first use, since a fallback needs none of them.
  std::optional<Similarities> similarities_;
  std::optional<CommonRatings> common_;
  std::optional<LatentModel::Folded> folded_;
};

}  // namespace cairn::query
