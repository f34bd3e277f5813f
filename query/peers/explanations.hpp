#pragma once

#include "crn/search.hpp"
#include "query/rules/plan.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <span>
#include <vector>

namespace cairn::query {

using Contributions = std::vector<Contribution>;

/// Traces what peers contribute back to the ratings that they and the target have in common. That
/// is how an explanation names the asker's own items, and no other user.
class CommonRatings {
 public:
  /// `search` has compared the target. All three must outlive this.
  CommonRatings(const crn::Net& net, const Plan& plan, crn::Search& search)
      : net_(&net), plan_(&plan), search_(&search) {}

  /// Divides each peer's amount among the common ratings, as each adds to the peer's similarity.
  Contributions divide(const Contributions& peers);
  /// The peers themselves if an explanation may name them, and otherwise divide(peers).
  Contributions nameable(Contributions peers);

 private:
  /// The part of a peer's similarity that is due to one of the search's activations.
  struct Share {
    std::size_t activation;
    double part;
  };
  std::span<const Share> shares_of(Number peer);

  const crn::Net* net_;
  const Plan* plan_;
  crn::Search* search_;
  // One peer stands behind many results.
  boost::unordered_flat_map<Number, std::vector<Share>> shares_;
};

/// Adds `share` of each of `more` to `reasons`.
void add_reasons(const Contributions& more, double share, Contributions& reasons);

/// Names the largest reasons, and puts the rest of the score in the remainder.
Explanation explanation(const crn::Net& net, Contributions reasons, double score);

}  // namespace cairn::query
