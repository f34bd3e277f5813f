#pragma once

#include "query/lists/filter.hpp"
#include "storage/cache/stored_net.hpp"

#include <functional>

// The last stage of a list of items. It takes a ranking, and gives out the list's places: to pinned
// items, to new ones, and to the ranked ones as variety and the caps allow.

namespace cairn::query {

/// Ranks `count` results after the filter's offset. A row is a Pick or a Neighbor.
template <class Row>
using Ranker = std::function<std::vector<Row>(std::size_t count, const Filter& filter)>;

struct ListRequest {
  /// Gives the catalogue. `net` is the calling thread's view of the same state.
  const storage::StoredNet& whole;
  const crn::Net& net;
  const ListOptions& options;
  const Filter& filter;
  const crn::TargetCase& target;
  /// The item that the list is about, if it is about one.
  std::string_view item = {};
};

/// Whether the options ask for anything that only arrange() does.
bool needs_arranging(const ListOptions& options);

template <class Row>
std::vector<Row> arrange(const ListRequest& request, const Ranker<Row>& rank);

}  // namespace cairn::query
