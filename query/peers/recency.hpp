#pragma once

#include "query/rules/plan.hpp"

namespace cairn::query {

/// Fills in the weights of a stored user's ratings, if the plan has a half-life.
void weigh_by_age(const crn::Net& net, const Plan& plan, crn::TargetCase& asker);

}  // namespace cairn::query
