#pragma once

#include "query/lists/filter.hpp"

namespace cairn::query {

/// Whatever the search reached, with its similarity as its score.
Candidates candidates_of(const crn::Net& net, const crn::Search& search);

/// The users or items most like the target, most similar first.
std::vector<Neighbor> neighbors(const crn::Net& net, const crn::TargetCase& target,
                                const Plan& plan, std::size_t count, const Filter& filter = {});

}  // namespace cairn::query
