#include "storage/write/writer_memory.hpp"

#include "storage/write/delta.hpp"

namespace cairn::storage {
namespace {

constexpr std::size_t entry_bytes = 64;
constexpr std::size_t least_changes_to_fold = 4096;

std::size_t bytes_of(const SharedEvents& events) {
  return events ? entry_bytes + (events->list.size() * sizeof(Event)) : 0;
}

std::size_t bytes_of(const Links& links) {
  std::size_t event_bytes = links.events.size() * sizeof(SharedEvents);
  for (const SharedEvents& events : links.events) event_bytes += bytes_of(events);
  return event_bytes + (3 * entry_bytes) + (links.size() * (sizeof(Number) + sizeof(Level))) +
         ((links.values.size() + links.times.size()) * sizeof(Time));
}

}  // namespace

std::optional<Number> WriterMemory::find(const State& state, Side side, std::string_view id) {
  if (const auto known = numbers_[side].find(id); known != numbers_[side].end()) {
    return known->second;
  }
  const auto stored = state.find(side, id);
  if (stored) remember(side, id, *stored);
  return stored;
}

void WriterMemory::remember(Side side, std::string_view id, Number number) {
  numbers_[side].emplace(id, number);
  id_bytes_ += entry_bytes + id.size();
}

void WriterMemory::add_id(Side side, std::string_view id, Number number) {
  remember(side, id, number);
  if (side == Side::users) case_bytes_ += bytes_of(cases_[number]);
}

void WriterMemory::forget_id(Side side, std::string_view id) {
  id_bytes_ -= numbers_[side].erase(std::string(id)) * (entry_bytes + id.size());
}

StoredRating WriterMemory::held(const State& state, Number user, Number item) {
  const auto changed = changes_.find(paired(user, item));
  if (changed != changes_.end()) return changed->second;
  if (item >= state.ledger.totals.limit.items) return {};
  auto known = cases_.find(user);
  if (known == cases_.end()) {
    known = cases_.emplace(user, state.read_case(user)).first;
    case_bytes_ += bytes_of(known->second);
  }
  return known->second.find(item);
}

void WriterMemory::set(Number user, Number item, const StoredRating& held) {
  StoredRating& changed = changes_[paired(user, item)];
  event_bytes_ += bytes_of(held.events) - bytes_of(changed.events);
  changed = held;
}

std::size_t WriterMemory::bytes() const {
  return id_bytes_ + case_bytes_ + event_bytes_ + (changes_.size() * entry_bytes);
}

// Folding copies whole cases, so it waits until enough writes have come to share the cost.
void WriterMemory::trim(std::size_t budget) {
  if (bytes() > budget) {
    *this = {};
  } else if (changes_.size() >= std::max(least_changes_to_fold, case_bytes_ / 2 / entry_bytes)) {
    fold_changes();
  }
}

void WriterMemory::fold_changes() {
  std::vector<std::uint64_t> order;
  order.reserve(changes_.size());
  for (const auto& [key, held] : changes_) order.push_back(key);
  sort_keys(order);
  Links folded;
  for (auto next = order.begin(); next != order.end();) {
    const Number user = first_of(*next);
    const auto end = std::upper_bound(next, order.end(), paired(user, UINT32_MAX));
    const std::span keys(std::exchange(next, end), end);
    const auto known = cases_.find(user);
    if (known == cases_.end()) continue;

    const Links& old = known->second;
    std::size_t i = 0;
    const auto keep_below = [&](Number item) {
      for (; i < old.size() && old.arcs.numbers[i] < item; ++i) {
        folded.push_back(old.arcs.numbers[i], old.at(i));
      }
    };
    folded.clear();
    for (const std::uint64_t key : keys) {
      const Number item = second_of(key);
      keep_below(item);
      if (i < old.size() && old.arcs.numbers[i] == item) ++i;
      if (const StoredRating& held = changes_.at(key); held.level != 0)
        folded.push_back(item, held);
    }
    keep_below(UINT32_MAX);

    case_bytes_ -= bytes_of(old);
    if (folded.size() == 0) {
      cases_.erase(known);
    } else {
      known->second = folded;
      case_bytes_ += bytes_of(folded);
    }
  }
  changes_.clear();
  event_bytes_ = 0;
}

}  // namespace cairn::storage
