#pragma once

#include "query/lists/arrangement.hpp"

namespace cairn::query {

/// One question with its options, ready to be asked about any number of targets in one state.
/// Threads may share it, each with its own view of that state.
class ListQuery {
 public:
  /// `stored_net` and `options` must outlive it.
  ListQuery(const storage::StoredNet& stored_net, Question question, const ListOptions& options,
            Plans plans);
  ListQuery(const ListQuery&) = delete;
  ListQuery& operator=(const ListQuery&) = delete;

  [[nodiscard]] const Plan& plan() const { return plans_.front(); }
  [[nodiscard]] const Filter& filter() const { return filter_; }

  // `id` is the target's, or empty for a visitor.

  /// Items for a user, or users for an item.
  [[nodiscard]] std::vector<Pick> picks(const crn::Net& net, const crn::TargetCase& target,
                                        std::string_view id) const;
  /// Users like a user, or items like an item.
  [[nodiscard]] std::vector<Neighbor> peers(const crn::Net& net, const crn::TargetCase& target,
                                            std::string_view id) const;

 private:
  [[nodiscard]] const ListOptions& options() const { return with_saved_ ? *with_saved_ : *given_; }

  const storage::StoredNet* stored_net_;
  const ListOptions* given_;
  std::optional<ListOptions> with_saved_;
  Plans plans_;
  Filter filter_;
};

}  // namespace cairn::query
