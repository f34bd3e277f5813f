#pragma once

#include "crn/ranking.hpp"

namespace cairn::query {

/// Items ranked by their raters' total preference, over the number of users. Remembered per state.
class Popularity {
 public:
  /// The item at a rank, from 0, or null past the last.
  const crn::Scored* at(const crn::Net& net, std::size_t rank);

 private:
  std::uint64_t serial_ = 0;
  crn::Buffer<double> shares_;
  std::vector<crn::Scored> ranked_;
};

}  // namespace cairn::query
