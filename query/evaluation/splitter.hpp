#pragma once

#include "query/evaluation/trial.hpp"

namespace cairn::query {

/// A seeded hash of an id, so that random choices do not depend on the order of arrival.
std::uint64_t hash_of(std::string_view id, std::uint64_t seed);
/// Spreads hashes evenly from 0 up to 1.
double fraction_of(std::uint64_t hash);

/// A store's ratings in two parts. Items keep their numbers, and users get new ones.
struct SplitRatings {
  struct Withheld {
    NumberedPair pair;
    double value;
  };

  // What training sees, as the arguments of a MemoryNet.
  crn::PerSide<std::vector<std::string>> ids;
  std::vector<crn::ArcList> cases;
  std::vector<std::vector<Time>> times;
  crn::DayChanges day_corrections;

  /// Ratings of which training sees nothing.
  std::vector<Withheld> withheld;
  /// The user and item of each count that has events in both parts.
  std::vector<std::pair<Number, Number>> repeated;
};

/// `kind` stands in for that of the split, and is not `automatic`.
SplitRatings split_ratings(const storage::StoredNet& source, const TrialSpec& spec,
                           Split::Kind kind);

}  // namespace cairn::query
