#pragma once

#include "query/lists/filter.hpp"
#include "storage/cache/state.hpp"

namespace cairn::query {

/// Lists the target's own items by how likely they are to be bought again.
///
/// Each day on which the user bought an item adds 1, halved for every 90 days before their latest
/// purchase. Most items have been bought only once, so the sum is then multiplied by
/// (buyers + 2)^0.25 and by the root of the item's trend, which tell those apart.
std::vector<Pick> list_again(const crn::Net& net, const storage::State& state,
                             const crn::TargetCase& target, const Plan& plan, std::size_t count,
                             const Filter& filter);

}  // namespace cairn::query
