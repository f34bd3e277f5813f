#pragma once

#include <cairn/scale.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// Upkeep of a store that this process need not have open. Store has the same calls.

namespace cairn {

struct Verification {
  std::uint64_t ratings = 0;  ///< Found in the cases.
  std::vector<std::string> faults;

  [[nodiscard]] bool sound() const { return faults.empty(); }
};

/// Checks every checksum, and that entities, arcs and counts agree with the cases. Damage is a
/// result here, not an Error. Works beside a writer.
Verification verify(const std::filesystem::path& store);

struct RepairReport {
  struct Loss {
    std::string user;
    std::uint64_t ratings = 0;
  };

  std::uint64_t ratings = 0;  ///< In the repaired store.
  /// How many there were at the last acknowledged write, if that is still known.
  std::optional<std::uint64_t> ratings_before;
  /// Acknowledged commits that the log no longer held.
  std::uint64_t lost_commits = 0;
  /// Ratings that neither the user's case nor the arcs still held.
  std::vector<Loss> lost;
  /// Users rebuilt from the arcs, which keep neither times nor values between the scale's levels.
  std::vector<std::string> rebuilt_users;
  /// Names such as "lost-user-17", given where the id was lost. `merge` renames them.
  std::vector<std::string> placeholders;
  /// Anything else that was lost or could not be confirmed.
  std::vector<std::string> notes;
  /// The folder that keeps the files as they were.
  std::filesystem::path damaged_files;

  [[nodiscard]] bool complete() const {
    return lost_commits == 0 && lost.empty() && rebuilt_users.empty() && placeholders.empty() &&
           notes.empty() && ratings_before == ratings;
  }
};

/// Builds the store afresh from all that can still be read. `scale` is needed only if the store's
/// own is lost.
RepairReport repair(const std::filesystem::path& store, const std::optional<Scale>& scale = {});

/// Copies one committed state into a new store, and verifies the copy. Works beside a writer.
/// `destination` must be absent or empty. Returns how many ratings it holds.
std::uint64_t backup(const std::filesystem::path& store, const std::filesystem::path& destination);
/// Copies a backup likewise. A damaged one is refused, and leaves no store.
std::uint64_t restore(const std::filesystem::path& backup, const std::filesystem::path& store);

}  // namespace cairn
