#pragma once

#include "crn/workers.hpp"
#include "storage/recovery/opening.hpp"

#include <cairn/upkeep.hpp>

namespace cairn::storage {

/// Builds a new store inside a damaged one's folder, then swaps their files. `place` is that of
/// the caller's WriterLock. A crash at any point leaves something that the next Repair can finish.
class Repair {
 public:
  explicit Repair(Place place) : place_(std::move(place)) {}

  /// Touches none of the damaged files.
  void rebuild(const std::optional<Scale>& scale, const crn::Workers& workers);
  /// After a failure it can be called again.
  RepairReport install();

 private:
  Place place_;
  RepairReport report_;
};

RepairReport repair_store(const Place& place, const std::optional<Scale>& scale);

/// Deletes the old files that repairs kept, which may hold ids that were since forgotten. Where a
/// repair lost something they are its only copy, so those stay, and this throws and names them.
void erase_repaired_files(const Place& place);

}  // namespace cairn::storage
