#pragma once

#include "crn/search.hpp"
#include "query/baselines.hpp"
#include "query/popularity.hpp"

#include <map>

namespace cairn::query {

/// A similar user's rating of the item at hand.
struct Peer {
  double similarity;
  Number number;
  Level level;
};

/// The memory that one query works in, and what it can leave for the next.
struct Workspace {
  crn::TargetCase target;
  crn::Search search;
  crn::Spread spread;
  Baselines baselines;
  Popularity popularity;

  crn::ArcList listed;
  crn::Buffer<std::uint32_t> sums;
  crn::Buffer<float> support;
  crn::Buffer<double> scores;
  crn::Buffer<Peer> peers;
  std::vector<crn::Scored> neighbors;
  std::vector<crn::Scored> best;
  std::vector<const crn::Arcs*> cases;

  /// Sets `target`. An unknown user has no ratings.
  void aim_at(const crn::Net& net, Target asker);
};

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
