#pragma once

#include "query/lists/filter.hpp"
#include "query/lists/scorers/scorers.hpp"

namespace cairn::query {

/// The score of a row that must sort after one with the score `last`. `share` is from 0 to 1.
inline double below(double last, double share) {
  return last > 0 ? last * share : last - 1 + share;
}

/// The best of the other side for a target: items for a user, or users for an item.
std::vector<Pick> make_list(const crn::Net& net, const crn::TargetCase& target, const Plans& plans,
                            std::size_t count, const Filter& filter = {});
/// The same, from candidates that the caller has scored.
std::vector<Pick> make_list(const crn::Net& net, const crn::TargetCase& target, Scores scores,
                            const Plans& plans, std::size_t count, const Filter& filter);

}  // namespace cairn::query
