#pragma once

#include "crn/ranking.hpp"

namespace cairn::query {

/// Items, or users, ranked by the total preference of their ratings, over the most there could be.
/// Remembered per state.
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
