#pragma once

#include "query/lists/filter.hpp"
#include "query/peers/workspace.hpp"

namespace cairn::query {

/// The best of the other side for the workspace's target: items for a user, or users for an item.
std::vector<Pick> best_for(const crn::Net& net, Workspace& work, const Plans& plans,
                           std::size_t count, const Filter& filter = {});

}  // namespace cairn::query
