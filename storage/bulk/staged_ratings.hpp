#pragma once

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

  void add(std::string_view user, std::string_view item, double value, std::optional<Time> time);
  [[nodiscard]] Scale scale() const { return scale_ ? *scale_ : census_.infer(); }

  std::size_t memory_bytes;  ///< What each stage of the load may hold before it turns to a file.
  crn::PerSide<StagedIds> ids;
  RowLog rows;
  bool sums = false;  ///< Rows for one (user, item) add up.
  std::optional<std::string> key;
  std::size_t rows_hash = 0;  ///< With the ids, it tells a repeat under `key` from another load.

 private:
  std::optional<Scale> scale_;
  ValueCensus census_;
};

}  // namespace cairn::storage
