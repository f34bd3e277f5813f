#pragma once

#include <cairn/error.hpp>
#include <cairn/ratings.hpp>

#include "storage/bulk/row_log.hpp"
#include "storage/bulk/scale_inference.hpp"
#include "storage/bulk/staged_ids.hpp"

namespace cairn::storage {

/// What a Bulk holds. Its numbers are its own, in order of first arrival.
class StagedRatings {
 public:
  explicit StagedRatings(std::optional<Scale> scale, std::size_t memory = Spool::usual_memory_bytes)
      : memory_bytes(memory),
        rows(std::make_shared<Spool>(Spool::temporary_folder(), memory)),
        scale_(std::move(scale)) {}

  static StagedRatings& of(Bulk& bulk) { return *bulk.staged_; }

  void add(std::string_view user, std::string_view item, double value, std::optional<Time> time,
           std::uint32_t nanoseconds = 0);
  [[nodiscard]] Scale scale() const {
    return scale_ ? *scale_ : census_.infer(repeat_refusal.has_value());
  }

  std::size_t memory_bytes;  ///< What each stage of the load may hold before it turns to a file.
  crn::PerSide<StagedIds> ids;
  RowLog rows;
  bool sums = false;  ///< Rows for one (user, item) add up.
  /// A row with no time leaves a stored rating that has one, since it cannot show that it is newer.
  bool keeps_timed = false;
  /// Set if the values are amounts. The load then fails with this error if a pair has two rows.
  std::optional<Error> repeat_refusal;
  Batch::Positions positions;  ///< They commit with the rows.
  std::optional<std::string> key;
  std::size_t rows_hash = 0;  ///< With the ids, it tells a repeat under `key` from another load.

 private:
  std::optional<Scale> scale_;
  ValueCensus census_;
};

}  // namespace cairn::storage
