#pragma once

#include "crn/baselines.hpp"
#include "crn/scratch.hpp"
#include "query/peers/explanations.hpp"

#include <optional>
#include <span>

namespace cairn::query {

/// A similar user's rating of the item at hand, or the user's own rating of a similar item.
struct Peer {
  double similarity;
  Number number;
  Level level;
};

/// What an estimate needs to know of a user or an item, in levels.
struct RatingSummary {
  crn::Tally tally;
  double bias = 0;
};

/// The value for a level, clipped if the plan says so.
double to_value(const Scale& scale, const Plan& plan, double level);

/// A plan's formula for an estimated rating, given the peers. The net and the plan must outlive it.
class EstimateFormula {
 public:
  EstimateFormula(const crn::Net& net, const Plan& plan) : net_(&net), plan_(&plan) {}

  RatingSummary summary_of(const crn::TargetCase& who);
  RatingSummary summary_of(Side side, Number number);

  /// The estimate from the peers of `own`, for `partner` on the other side; nothing if they carry
  /// no weight. Adds each peer's contribution to `parts`, if given.
  std::optional<double> combine(const RatingSummary& own, const RatingSummary& partner,
                                std::span<const Peer> peers, Contributions* parts = nullptr);
  /// The estimate when there are no peers.
  [[nodiscard]] double fallback(const RatingSummary& user, const RatingSummary& item) const;

 private:
  [[nodiscard]] bool needs_biases() const;

  const crn::Net* net_;
  const Plan* plan_;
  crn::Scratch<crn::Baselines> baselines_;
};

}  // namespace cairn::query
