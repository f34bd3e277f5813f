#pragma once

#include "crn/search.hpp"
#include "query/rules/plan.hpp"

#include <vector>

namespace cairn::query {

/// The peers that a list draws on, in no order.
struct ChosenPeers {
  std::vector<Number> numbers;
  std::vector<const crn::Arcs*> arcs;
  /// They follow the similarities, and add up to 1. They are the weights of a plain vote.
  std::vector<float> priors;
  /// How many ratings they have in all.
  std::size_t ratings = 0;
  /// How many ratings a peer has, weighted by the priors.
  double mean_size = 0;
  /// From 0 to 1: how short a user's profile is beside those of the peers.
  double shortness = 0;
};

/// Chooses among the cases that `search` has compared with the target.
ChosenPeers choose_peers(const crn::Net& net, const crn::TargetCase& target,
                         const crn::Search& search, const Plan& plan);

}  // namespace cairn::query
