#pragma once

#include <cairn/store.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace cairn::bench {

/// What the workloads ask. It depends on the ratings, and not on how they were stored.
struct Questions {
  /// Draws up to `count` users evenly, and reads only their ratings. With `only_user`, every
  /// question that names a user names that one.
  static Questions about(const Store& store, std::size_t count,
                         const std::optional<std::string>& only_user);

  std::vector<std::string> users;
  /// One from each drawn profile, so that popular items are asked about more.
  std::vector<std::string> items;
  /// Like a held-out fifth: a pair for every four ratings of a user, with items drawn as often as
  /// they are rated. Shuffled.
  std::vector<Pair> pairs;
  /// The drawn users' ratings.
  std::vector<Rating> ratings;
};

/// Every user's id, the most active first, without reading a rating.
void visit_users(const Store& store, const std::function<void(std::string_view)>& visit);

}  // namespace cairn::bench
