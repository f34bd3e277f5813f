#include <cairn/upkeep.hpp>

#include "storage/recovery/copying.hpp"
#include "storage/recovery/repair.hpp"
#include "storage/recovery/verification.hpp"

namespace cairn {

Verification verify(const std::filesystem::path& store) { return storage::verify_store({store}); }

RepairReport repair(const std::filesystem::path& store, const std::optional<Scale>& scale) {
  return storage::repair_store({store}, scale);
}

std::uint64_t backup(const std::filesystem::path& store, const std::filesystem::path& destination) {
  return storage::copy_state(*storage::open_to_read({store}), {destination});
}

// Copying reads every record through its checksum, and verifies what it wrote.
std::uint64_t restore(const std::filesystem::path& backup, const std::filesystem::path& store) {
  return cairn::backup(backup, store);
}

}  // namespace cairn
