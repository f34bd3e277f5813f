#pragma once

#include "query/estimates/estimates.hpp"

namespace cairn::query {

/// Shares each peer's amount among what it and the workspace's target both rated, as each adds to
/// their similarity. The workspace has compared the target.
void add_common_ratings(const crn::Net& net, Workspace& work, const Plan& plan,
                        const Contributions& peers, Contributions& reasons);

/// Adds `share` of each part. Unless users may be named, a user's part goes to the items that made
/// them a peer.
void add_reasons(const crn::Net& net, Workspace& work, const Plan& plan, const Contributions& parts,
                 double share, Contributions& reasons);

/// Names the largest reasons, and puts the rest of the score in the remainder.
Explanation explanation(const crn::Net& net, Contributions reasons, double score);

}  // namespace cairn::query
