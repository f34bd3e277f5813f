#pragma once

#include "crn/search.hpp"

namespace cairn::query {

enum class Question : std::uint8_t { list, neighbors, estimate };

/// A Rule with nothing left unset.
struct Plan {
  crn::Measure measure;
  std::size_t k = 0;
  /// Peers must be more similar than this.
  double floor = 0;

  /// Whether a list is ranked by estimated rating, not by its neighbours' support.
  bool by_estimate = false;
  /// The power of a neighbour's similarity, over the best one's, that gives its weight in a list.
  int sharpness = 1;

  Center center = Center::mean;
  /// Is added to the peers' total weight, which pulls a thinly supported estimate to its baseline.
  double damping = 0;
  bool clip = false;
  /// With no peers: the baseline, or else the user's mean.
  bool baseline_fallback = false;
};

/// Fills in the preset. Refuses options that make no sense together or for the question.
Plan make_plan(const Rule& rule, Question question);

}  // namespace cairn::query
