#pragma once

#include "query/rules/plan.hpp"

#include <optional>
#include <vector>

namespace cairn::query {

/// How many of the asker's latest items `next` goes by.
inline constexpr std::size_t most_recent_items = 10;

/// The asker's latest items that the net knows, newest first: those of the basket, and before them
/// those of the stored user's history. An item counts once, where it came last.
///
/// The basket is oldest first. If all its entries have times, they decide the order instead.
std::vector<crn::RecentItem> recent_items(const crn::Net& net, std::optional<Number> user,
                                          const Profile& basket);

}  // namespace cairn::query
