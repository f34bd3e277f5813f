#pragma once

#include "crn/kernels/finish.hpp"
#include "crn/preference.hpp"
#include "crn/ranking.hpp"
#include "query/times/trend.hpp"

namespace cairn::query {

/// How popular an item or a user is: the total preference of its ratings, over the most there
/// could be. With a trend of that half-life, an item's share is multiplied by its factor.
class PopularityShare {
 public:
  PopularityShare(const crn::Net& net, crn::Side side, double trend)
      : preference_(net.scale()),
        per_rating_(1.0 / net.totals().known[opposite(side)]),
        trend_(Trend::of(net, trend)) {}

  [[nodiscard]] double of(crn::Number number, const crn::Tally& tally) const {
    if (tally.count == 0) return crn::excluded;
    const double share = crn::rounded_score(preference_.total(tally)) * per_rating_;
    return trend_ ? share * trend_->factor(number) : share;
  }

 private:
  crn::Preference preference_;
  double per_rating_;
  std::optional<Trend> trend_;
};

/// Items, or users, ranked by their PopularityShare. Remembered per state.
class Popularity {
 public:
  /// The one at a rank, from 0, or null past the last.
  const crn::Scored* at(const crn::Net& net, crn::Side side, double trend, std::size_t rank);

 private:
  std::uint64_t serial_ = 0;
  double trend_ = 0;
  crn::Buffer<double> shares_;
  std::vector<crn::Scored> ranked_;
};

}  // namespace cairn::query
