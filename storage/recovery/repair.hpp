#pragma once

#include "crn/workers.hpp"
#include "storage/recovery/opening.hpp"

#include <cairn/upkeep.hpp>

namespace cairn::storage {

class WriterLock;

/// Builds a new store inside a damaged one's folder, then swaps their files. The caller holds the
/// writer's lock. A crash at any point leaves something that the next Repair can finish.
class Repair {
 public:
  explicit Repair(Place place) : place_(std::move(place)) {}

  /// Touches none of the damaged files. Returns the new store, opened to read.
  std::shared_ptr<const State> rebuild(const std::optional<Scale>& scale,
                                       const crn::Workers& workers);
  RepairReport install(const WriterLock& lock);

 private:
  Place place_;
  RepairReport report_;
};

RepairReport repair_store(const Place& place, const std::optional<Scale>& scale);

}  // namespace cairn::storage
