#pragma once

#include "query/plan.hpp"
#include "query/workspace.hpp"

/// Ranked answers for the workspace's target.
namespace cairn::query {

std::vector<Pick> recommend(const crn::Net& net, Workspace& work, const Plan& plan,
                            std::size_t count);
/// Leaves their numbers in the workspace's `neighbors`.
std::vector<Neighbor> neighbors(const crn::Net& net, Workspace& work, const Plan& plan,
                                std::size_t count);

}  // namespace cairn::query
