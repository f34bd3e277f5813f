#include "query/store/stats.hpp"

#include "storage/recovery/folder.hpp"

namespace cairn::query {

Stats gather_stats(const storage::Engine& engine) {
  const auto state = engine.cache().current();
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

}  // namespace cairn::query
