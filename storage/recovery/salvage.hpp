#pragma once

#include "storage/bulk/staged_ratings.hpp"
#include "storage/recovery/opening.hpp"

#include <cairn/upkeep.hpp>

namespace cairn::storage {

/// All that one way of opening a damaged store could read.
struct Salvage {
  struct Record {
    Family family;
    std::string key;
    std::string value;
  };

  StagedRatings ratings;
  std::vector<Record> others = {};  ///< What is neither a rating nor derived from them.
  RepairReport report = {};
  bool current_format = false;  ///< Whether `others` are known to need no migration.
};

/// Reads the cases, and turns to the arcs for those that are unreadable or that the summaries
/// contradict. `scale` stands in for a lost header; with neither, there is nothing to return.
std::optional<Salvage> salvage(const std::shared_ptr<Database>& database,
                               const std::optional<Ledger>& mark,
                               const std::optional<Scale>& scale);

}  // namespace cairn::storage
