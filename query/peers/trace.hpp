#pragma once

#include "query/lists/filter.hpp"
#include "query/rules/plan.hpp"

namespace cairn::query {

/// Shows how the net finds the target's `count` neighbours.
Trace trace(const crn::Net& net, Target target, const Plan& plan, std::size_t count,
            const Filter& filter);

}  // namespace cairn::query
