#pragma once

#include "storage/write/delta.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <optional>
#include <vector>

namespace cairn::storage {

/// What a user holds for an item once `arriving` has been merged into `held`, unless that
/// stays as it is.
std::optional<StoredRating> merged_rating(const Scale& scale, const StoredRating& held,
                                          const StoredRating& arriving);

/// The forgets and merges of items, within one Transaction, that have too many raters to edit in
/// memory.
///
/// What such a change does to a user depends on that user's ratings alone. So it is only noted, and
/// the commit works it out for one user after another. The Transaction takes over the few users
/// whom its other changes touch, and from then on edits their ratings itself.
class DeferredRemovals {
 public:
  explicit DeferredRemovals(const State& state);

  /// Takes the item's ratings away and, given `into`, merges them into that item. Appends to
  /// `left_to_caller` its stored raters who were taken over, and returns whether it had others.
  bool remove(Number item, std::optional<Number> into, std::vector<Number>& left_to_caller);
  /// Whether a change so far was about the item. If so, later ones must come here too.
  [[nodiscard]] bool concerns(Number item) const { return sources_.contains(item); }

  /// Returns what the changes so far do to the user, or nothing if that user was taken over before.
  std::vector<Edit> take_over(Number user);
  /// Gives the edits of each user who was not taken over, in order of user and then item.
  void for_each_user(const std::function<void(std::span<const Edit>)>& visit) const;

 private:
  struct Removal {
    Number item;
    std::optional<Number> into;
  };

  void edits_of(Number user, const Links& stored, std::vector<Edit>& edits) const;

  const State* state_;
  std::vector<Removal> removals_;
  // For each item, the places in `removals_` of those that take its ratings away.
  boost::unordered_flat_map<Number, std::vector<std::size_t>> removals_of_;
  // For each item, the stored items whose ratings it has at this point.
  boost::unordered_flat_map<Number, std::vector<Number>> sources_;
  // For each stored item that was removed, how many of its raters are not taken over.
  boost::unordered_flat_map<Number, std::uint64_t> raters_left_;
  boost::unordered_flat_set<Number> taken_over_;
  std::vector<bool> waiting_;  // By user: has edits to come, and is not taken over.
};

}  // namespace cairn::storage
