#pragma once

#include "query/lists/scorers/scorers.hpp"

namespace cairn::query {

/// Scores the items that other users came to around the time that they had the target's recent
/// items. Those recent items gain too, as repeats. docs/times.md has the formula.
///
/// The work is bounded by the options, whatever the size of the net. There are no candidates if
/// nobody else has a history with any of those items.
Scores score_next(const crn::Net& net, const crn::TargetCase& target, const Plan& plan);

}  // namespace cairn::query
