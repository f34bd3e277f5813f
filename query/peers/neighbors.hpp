#pragma once

#include "query/lists/filter.hpp"
#include "query/peers/workspace.hpp"

namespace cairn::query {

/// The users or items most like the workspace's target. Leaves their numbers in its `neighbors`.
std::vector<Neighbor> neighbors(const crn::Net& net, Workspace& work, const Plan& plan,
                                std::size_t count, const Filter& filter = {});

}  // namespace cairn::query
