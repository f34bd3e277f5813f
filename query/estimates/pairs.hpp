#pragma once

#include "query/rules/plan.hpp"

/// Estimates for (user, item) pairs, by any method.
namespace cairn::query {

Estimate estimate_pair(const crn::Net& net, const Plans& plans, Target user, std::string_view item);

/// A number is absent for an unknown user or item.
using NumberedPair = crn::PerSide<std::optional<Number>>;

std::vector<NumberedPair> numbered(const crn::Net& net, std::span<const Pair> pairs);
/// Searches once for each user, or for each item, on every thread.
std::vector<Estimate> estimate_pairs(const crn::Net& net, const Plans& plans,
                                     std::span<const NumberedPair> pairs,
                                     const crn::Workers& workers);

}  // namespace cairn::query
