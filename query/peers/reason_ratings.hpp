#pragma once

#include "query/peers/explanations.hpp"

#include <optional>

// Every reason of an explanation stands for one rating. A result is about a target and perhaps a
// partner on the other side, such as a user and a listed item. An item among the reasons was rated
// by the user of that pair, and a user among them rated its item.

namespace cairn::query {

/// Sets the rating of each part that has one.
void add_ratings(const crn::Net& net, const crn::TargetCase& target, std::optional<Number> partner,
                 Explanation& because);

/// A dislike is no reason to recommend anything, so what it adds is left to the remainder.
Contributions without_dislikes(const crn::Net& net, const crn::TargetCase& target, Number partner,
                               Contributions reasons);

}  // namespace cairn::query
