#include "storage/bulk/resolving.hpp"

#include "storage/write/counts.hpp"

namespace cairn::storage {

std::uint64_t Resolver::resolve(Number user, std::span<const LoadedRow> rows, const Links& stored) {
  order_.resize(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) order_[i] = paired(rows[i].item, i);
  sort_keys(order_);
  summary_.rows += rows.size();
  std::uint64_t size = stored.size();
  for (auto key = order_.begin(); key != order_.end();) {
    const Number item = first_of(*key);
    pair_.clear();
    for (; key != order_.end() && first_of(*key) == item; ++key)
      pair_.push_back(rows[second_of(*key)]);
    const StoredRating before = stored.find(item);
    const std::uint64_t outdated = summary_.outdated;
    StoredRating after = staged_->sums ? sum(before) : last_to_arrive(before);
    if (summary_.outdated - outdated == pair_.size() || (before.level == 0 && after.level == 0)) {
      continue;
    }
    size += (after.level != 0 ? 1U : 0U);
    size -= (before.level != 0 ? 1U : 0U);
    edits_->emplace_back(user, item, before, std::move(after));
  }
  return size;
}

StoredRating Resolver::last_to_arrive(const StoredRating& stored) {
  if (pair_.size() > 1 && staged_->repeat_refusal) throw Error(*staged_->repeat_refusal);
  const bool needs_time = staged_->keeps_timed && stored.level != 0 && stored.time != no_time;
  StoredRating held = stored;
  std::uint32_t held_microseconds = 0;
  for (const LoadedRow& row : pair_) {
    if (held.outlasts(row.time) || (needs_time && row.time == no_time) ||
        (row.time == held.time && row.microseconds < held_microseconds)) {
      ++summary_.outdated;
      continue;
    }
    ++(held.level == 0 ? summary_.added : summary_.replaced);
    held = StoredRating::of(*scale_, row.level, row.value, row.time);
    held_microseconds = row.microseconds;
  }
  // A row that only repeats a count, as one from an export does, leaves it its events.
  if (stored.events && scale_->kind() == Scale::Kind::counts && held.time == stored.time &&
      held.value(*scale_) == stored.value(*scale_)) {
    return stored;
  }
  return held;
}

StoredRating Resolver::sum(const StoredRating& stored) {
  // Returns come last, so that each finds its sale wherever that is in the file.
  std::ranges::sort(pair_, {},
                    [](const LoadedRow& row) { return std::pair(row.value < 0, row.time); });
  Count count(stored);
  for (const LoadedRow& row : pair_) {
    const bool is_new = count.events().empty();
    if (count.add(row.value, row.time)) {
      ++(is_new ? summary_.added : summary_.replaced);
    } else {
      ++summary_.outdated;
    }
  }
  return count.rating();
}

}  // namespace cairn::storage
