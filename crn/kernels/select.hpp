#pragma once

#include "crn/numbers.hpp"

#include <span>
#include <vector>

namespace cairn::crn {

struct Scored {
  double score;
  Number number;
  std::uint32_t position;  ///< In the scores it was chosen from.
};

/// Replaces `best` with the k highest scores above `floor` and all that tie with the last of them,
/// in order of position, and numbered by position. Returns that last score. k is at least 1.
double select_best(std::span<const double> scores, std::size_t k, double floor,
                   std::vector<Scored>& best);
double select_best(std::span<const float> scores, std::size_t k, double floor,
                   std::vector<Scored>& best);

}  // namespace cairn::crn
