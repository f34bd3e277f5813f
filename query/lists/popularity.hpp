#pragma once

#include "crn/kernels/finish.hpp"
#include "crn/preference.hpp"
#include "crn/ranking.hpp"

namespace cairn::query {

/// How popular an item or a user is: the total preference of its ratings, over the most there
/// could be.
class PopularityShare {
 public:
  PopularityShare(const crn::Net& net, crn::Side side)
      : preference_(net.scale()), per_rating_(1.0 / net.totals().known[opposite(side)]) {}

  [[nodiscard]] double of(const crn::Tally& tally) const {
    return tally.count == 0 ? crn::excluded
                            : crn::rounded_score(preference_.total(tally)) * per_rating_;
  }

 private:
  crn::Preference preference_;
  double per_rating_;
};

/// Items, or users, ranked by their PopularityShare. Remembered per state.
class Popularity {
 public:
  /// The one at a rank, from 0, or null past the last.
  const crn::Scored* at(const crn::Net& net, crn::Side side, std::size_t rank);

 private:
  std::uint64_t serial_ = 0;
  crn::Buffer<double> shares_;
  std::vector<crn::Scored> ranked_;
};

}  // namespace cairn::query
