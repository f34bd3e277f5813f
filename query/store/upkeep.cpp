// Statistics and upkeep, for an open Store and by path.

#include <cairn/upkeep.hpp>

#include "crn/cancellation.hpp"
#include "query/store/parts.hpp"
#include "storage/recovery/copying.hpp"
#include "storage/recovery/folder.hpp"
#include "storage/recovery/repair.hpp"
#include "storage/recovery/verification.hpp"
#include "storage/write/writer.hpp"

#include <algorithm>
#include <functional>

namespace cairn {

// Reads every entity, but no arc or case.
Stats Store::stats() const {
  const storage::Engine& engine = parts_->engine;
  const auto state = parts_->state();
  const crn::Totals& totals = state->ledger.totals;
  Stats stats{.users = totals.known.users,
              .items = totals.known.items,
              .ratings = totals.ratings,
              .histogram = {},
              .disk_bytes = storage::folder_bytes(engine.place().folder),
              .cache_bytes = engine.cache().bytes()};
  for (int level = 1; level <= state->scale.levels(); ++level) {
    stats.histogram.push_back({.value = state->scale.value_of(level)});
  }

  std::vector<std::uint64_t> raters(totals.limit.items);
  for (crn::Number page = 0; page < crn::parts_of(raters.size(), crn::TallyPage::size); ++page) {
    for (const storage::Entity& entity : state->read_entities(page)) {
      ++stats.entities;
      stats.histogram[entity.y - 1U].ratings += static_cast<std::uint64_t>(entity.count);
      raters[entity.item] += static_cast<std::uint64_t>(entity.count);
    }
  }
  stats.lone_items = static_cast<std::uint64_t>(std::ranges::count(raters, 1));
  std::ranges::sort(raters, std::greater());
  for (std::uint64_t held = 0; 2 * held < stats.ratings && stats.head_items < raters.size();) {
    held += raters[stats.head_items++];
  }
  return stats;
}

std::uint64_t Store::expire(Time before, const Progress& progress) {
  return query::expire(parts_->writable().engine, before, progress);
}

std::uint64_t Store::set_retention(std::optional<std::size_t> days, const Progress& progress) {
  return parts_->writable().retention.set(days, progress);
}

std::optional<std::size_t> Store::retention() const {
  return query::retention_of(parts_->net().state());
}

void Store::refresh() { parts_->writable().engine.refresh(); }
Verification Store::verify() const { return storage::verify_store(parts_->engine.place()); }

std::uint64_t Store::backup(const std::filesystem::path& destination) const {
  return storage::copy_state(parts_->net().state(), {destination});
}

void Store::rescale(const Scale& scale) { parts_->writable().engine.writer().rescale(scale); }

void Store::compact() {
  // Like any write, it is not cancelled.
  const crn::BorrowedCancelScope none(nullptr);
  parts_->writable().models.purge_stored();
  parts_->writable().engine.compact();
  parts_->writable().models.purge_unstored();
}

RepairReport Store::repair() { return parts_->writable().engine.writer().repair(); }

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
