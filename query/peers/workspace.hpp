#pragma once

#include "crn/search.hpp"

#include "query/lists/popularity.hpp"
#include "query/lists/refit.hpp"
#include "query/rules/plan.hpp"

#include <map>

namespace cairn::query {

/// A similar user's rating of the item at hand, or the user's own rating of a similar item.
struct Peer {
  double similarity;
  Number number;
  Level level;
};

/// The part of a peer's similarity that is due to one of the search's activations.
struct Share {
  std::size_t activation;
  double part;
};

/// Scores of which all but a few are `excluded`.
struct FewScores {
  crn::Buffer<std::uint32_t> sums;  ///< Zero between queries.
  crn::Buffer<float> scores;
  std::vector<Number> reached;
};

/// The memory that one query works in, and what it can leave for the next.
struct Workspace {
  crn::TargetCase target;
  crn::Search search;
  crn::Spread spread;
  crn::TallyPages tallies;
  Refit refit;
  crn::TargetCase partner;
  crn::PerSide<Popularity> popularity;

  crn::ArcList listed;
  crn::Buffer<std::uint32_t> sums;
  crn::Buffer<float> support;
  FewScores few;
  crn::Buffer<double> weights;
  crn::Buffer<double> scores;
  crn::Buffer<double> blended;
  crn::Buffer<double> candidate_scores;
  crn::Buffer<Peer> peers;
  std::vector<crn::Scored> neighbors;
  std::vector<crn::Scored> best;
  std::vector<Number> numbers;
  std::vector<const crn::Arcs*> cases;
  /// By peer, for those that the last search has had to explain.
  std::map<Number, std::vector<Share>> shares;

  /// Fills `search` with the target's similarities.
  void compare(const crn::Net& net, const Plan& plan);
  /// Then sets `neighbors` to the best, in no order.
  void find_neighbors(const crn::Net& net, const Plan& plan, std::size_t count);
};

/// An unknown user or item has no ratings.
void present(const crn::Net& net, Side side, Target who, crn::TargetCase& target);
void present(const crn::Net& net, Side side, std::optional<Number> number, crn::TargetCase& target);

/// Checks a profile. The last entry for an item wins.
std::map<std::string_view, Level> profile_levels(const Scale& scale, const Profile& profile);

/// Borrows one of the thread's workspaces. A query made from inside a callback gets another.
class Lease {
 public:
  Lease();
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  Lease(Lease&&) = delete;
  Lease& operator=(Lease&&) = delete;
  ~Lease();

  Workspace& operator*() const { return *workspace_; }
  Workspace* operator->() const { return workspace_; }

 private:
  Workspace* workspace_;
};

}  // namespace cairn::query
