#pragma once

#include "query/lists/filter.hpp"

namespace cairn::query {

/// The best of the other side for a target: items for a user, or users for an item.
std::vector<Pick> make_list(const crn::Net& net, const crn::TargetCase& target, const Plans& plans,
                            std::size_t count, const Filter& filter = {});

}  // namespace cairn::query
