#pragma once

#include "storage/bulk/staged_ratings.hpp"
#include "storage/write/delta.hpp"

namespace cairn::storage {

/// One row of a bulk load, among those of its user.
struct LoadedRow {
  Number item;
  Level level : 8;  ///< Unused for an event, whose value is an amount of either sign.
  std::uint32_t microseconds : 24;  ///< After `time`. They order the rows, and are not stored.
  double value;
  Time time;
};

/// Turns the rows of a bulk load into edits, a user at a time.
class Resolver {
 public:
  /// `staged` says whether the rows add up, or else how each replaces the one before.
  Resolver(const Scale& scale, const StagedRatings& staged, std::vector<Edit>& edits)
      : scale_(&scale), staged_(&staged), edits_(&edits) {}

  /// Appends the user's edits in order of item. `rows` are in order of arrival, and `stored` is the
  /// user's case. Returns how many ratings the user then has.
  std::uint64_t resolve(Number user, std::span<const LoadedRow> rows, const Links& stored);
  [[nodiscard]] const LoadSummary& summary() const { return summary_; }

 private:
  // Both take the rows of one item, in pair_.
  StoredRating last_to_arrive(const StoredRating& stored);
  StoredRating sum(const StoredRating& stored);

  const Scale* scale_;
  const StagedRatings* staged_;
  std::vector<Edit>* edits_;
  LoadSummary summary_;
  crn::Buffer<std::uint64_t> order_;
  std::vector<LoadedRow> pair_;
};

}  // namespace cairn::storage
