#pragma once

#include "crn/activation.hpp"
#include "query/rules/plan.hpp"

#include <map>
#include <optional>
#include <string_view>

// The first stage of every query: whom it is about, as the net's numbers and levels.

namespace cairn::query {

/// The ratings of a stored user or item, or of a visitor. An unknown id has none. If the plan has
/// a half-life, a user's ratings are weighted by their age.
crn::TargetCase find_target(const crn::Net& net, Side side, Target who, const Plan& plan);
crn::TargetCase load_target(const crn::Net& net, Side side, std::optional<Number> number,
                            const Plan& plan);

/// Checks a profile, and gives the level of each item. The last entry for an item wins.
std::map<std::string_view, Level> profile_levels(const Scale& scale, const Profile& profile);

}  // namespace cairn::query
