#include "storage/catalog/catalog_cache.hpp"

#include "crn/cancellation.hpp"
#include "storage/cache/state.hpp"
#include "storage/write/delta.hpp"

#include <algorithm>
#include <type_traits>

namespace cairn::storage {
namespace {

using Changes = std::vector<CatalogCache::Change>;

// What an entry costs in the lists and the map, besides its key and its value.
constexpr std::size_t entry_overhead = 256;

// No condition's key starts with an equals sign.
std::string key_of(const ColumnName& name) {
  return '=' + std::to_string(static_cast<int>(name.kind)) + name.field;
}

std::vector<Number> hashes_of(const Changes& changes) {
  std::vector<Number> hashes(changes.size());
  std::ranges::transform(changes, hashes.begin(), &CatalogCache::Change::hash);
  std::ranges::sort(hashes);
  hashes.erase(std::ranges::unique(hashes).begin(), hashes.end());
  return hashes;
}

// Most changes leave a set as it was, and then it is not copied.
std::shared_ptr<const ItemSet> updated(std::shared_ptr<const ItemSet> old, const Changes& changes,
                                       const CatalogColumn& column, const Condition* condition) {
  std::vector<Number> members;
  for (const Number hash : hashes_of(changes)) {
    column.visit(condition, hash, [&](ItemRef item) {
      if (item.is_rated()) members.push_back(item.slot);
    });
  }
  std::ranges::sort(members);
  std::shared_ptr<ItemSet> copy;
  const auto set = [&](Number number, bool is_member) {
    if (!copy && old->contains(number) != is_member) copy = std::make_shared<ItemSet>(*old);
    if (copy) copy->set(number, is_member);
  };
  for (const auto& [hash, number] : changes) {
    if (number && !std::ranges::binary_search(members, *number)) set(*number, false);
  }
  for (const Number number : members) set(number, true);
  return copy ? std::move(copy) : std::move(old);
}

}  // namespace

std::size_t CatalogCache::most_changes() const {
  return std::clamp<std::size_t>(budget_ / 16 / sizeof(Logged), 256, 65'536);
}

std::optional<Changes> CatalogCache::changes_of(const crn::Net& before,
                                                std::span<const std::string> changed_entries,
                                                std::span<const Naming> namings) const {
  if (changed_entries.size() + namings.size() > most_changes()) return {};
  Changes changes;
  for (const std::string& item : changed_entries) {
    changes.push_back({keys::hash_of(item), before.find(Side::items, item)});
  }
  for (const Naming& naming : namings) changes.push_back({keys::hash_of(naming.id), naming.number});
  return changes;
}

void CatalogCache::log(std::uint64_t serial, const std::optional<Changes>& changes) noexcept {
  if (!changes) return clear(serial);
  if (changes->empty()) return;
  try {
    const std::lock_guard lock(mutex_);
    for (const Change& change : *changes) log_.push_back({serial, change});
    for (; log_.size() > most_changes(); log_.pop_front()) logged_since_ = log_.front().serial;
  } catch (const std::bad_alloc&) {
    clear(serial);
  }
}

void CatalogCache::clear(std::uint64_t serial) noexcept {
  const std::lock_guard lock(mutex_);
  log_.clear();
  logged_since_ = serial;
  while (!sets_.empty()) evict(sets_.begin());
  while (!columns_.empty()) evict(columns_.begin());
}

std::optional<Changes> CatalogCache::changes_between(std::uint64_t one, std::uint64_t other) const {
  const auto [earlier, later] = std::minmax(one, other);
  Changes changes;
  if (earlier == later) return changes;
  if (earlier < logged_since_) return {};
  for (auto logged = std::ranges::upper_bound(log_, earlier, {}, &Logged::serial);
       logged != log_.end() && logged->serial <= later; ++logged) {
    changes.push_back(logged->change);
  }
  return changes;
}

std::shared_ptr<CatalogCache::Entry> CatalogCache::use(const std::string& key, bool is_column) {
  Entries& entries = is_column ? columns_ : sets_;
  if (const auto found = by_key_.find(key); found != by_key_.end()) {
    entries.splice(entries.begin(), entries, found->second);
    return entries.front();
  }
  // It joins the list last, since that cannot fail.
  Entries added{std::make_shared<Entry>()};
  Entry& entry = *added.front();
  entry.key = key;
  entry.is_column = is_column;
  entry.bytes = entry_overhead + key.size();
  by_key_.emplace(entry.key, added.begin());
  entries.splice(entries.begin(), added);
  bytes_ += entry.bytes;
  return entries.front();
}

void CatalogCache::evict(Entries::iterator place) {
  const Entry& entry = **place;
  bytes_ -= entry.bytes;
  by_key_.erase(entry.key);
  (entry.is_column ? columns_ : sets_).erase(place);
}

void CatalogCache::keep(Entry& entry, std::shared_ptr<const void> value, std::size_t bytes,
                        std::uint64_t serial) {
  const auto found = by_key_.find(entry.key);
  if (found == by_key_.end() || found->second->get() != &entry || serial < entry.serial) return;
  bytes += entry_overhead + entry.key.size();
  // A set is quickly made again from its column, so sets must not crowd out columns or nodes.
  const std::size_t room_for_sets = budget_ / 8;
  const std::size_t room_for_columns = budget_ - room_for_sets;
  if (bytes > room_for_columns) return evict(found->second);
  bytes_ += bytes - entry.bytes;
  entry.value = std::move(value);
  entry.serial = serial;
  entry.bytes = bytes;

  std::size_t column_bytes = 0;
  for (const auto& column : columns_) column_bytes += column->bytes;
  while (column_bytes > room_for_columns) {
    column_bytes -= columns_.back()->bytes;
    evict(std::prev(columns_.end()));
  }
  while (bytes_ - column_bytes > room_for_sets && !sets_.empty()) evict(std::prev(sets_.end()));
}

template <class Value, class Make>
std::shared_ptr<const Value> CatalogCache::get(const State& state, const std::string& key,
                                               Make make) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Entry> entry = use(key, std::is_same_v<Value, CatalogColumn>);
  std::unique_lock<std::timed_mutex> making;
  std::optional<Changes> changes;
  for (;;) {
    changes = entry->value ? changes_between(entry->serial, state.serial) : std::nullopt;
    if (changes && changes->empty()) {
      entry->serial = std::max(entry->serial, state.serial);
      return std::static_pointer_cast<const Value>(entry->value);
    }
    if (making) break;
    // Whoever holds this may be making the very value that is needed, so look again afterwards.
    lock.unlock();
    making = crn::lock_unless_cancelled(entry->making);
    lock.lock();
  }
  const auto old = changes ? std::static_pointer_cast<const Value>(entry->value) : nullptr;
  lock.unlock();
  const std::shared_ptr<const Value> made = make(old, std::move(changes).value_or(Changes()));
  lock.lock();
  keep(*entry, made, made->bytes(), state.serial);
  lock.unlock();
  if (!old || made->bytes() > old->bytes()) on_growth_();
  return made;
}

bool CatalogCache::holds(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto found = by_key_.find(key);
  return found != by_key_.end() && (*found->second)->value &&
         (*found->second)->serial >= logged_since_;
}

std::shared_ptr<const CatalogColumn> CatalogCache::column(const State& state,
                                                          const ColumnName& name) {
  return get<CatalogColumn>(state, key_of(name), [&](const auto& old, const Changes& changes) {
    return std::make_shared<const CatalogColumn>(old && !old->has_outgrown_pages()
                                                     ? old->updated(state, hashes_of(changes))
                                                     : CatalogColumn::read(state, name));
  });
}

std::shared_ptr<const ItemSet> CatalogCache::select(const State& state, const ColumnName& name,
                                                    const Condition* condition) {
  const auto make = [&](const auto& old, const Changes& changes) -> std::shared_ptr<const ItemSet> {
    if (old && holds(key_of(name))) return updated(old, changes, *column(state, name), condition);
    // A column that is too large to keep must not be read whole for each change.
    if (old) {
      const CatalogColumn changed = CatalogColumn(name).updated(state, hashes_of(changes));
      return updated(old, changes, changed, condition);
    }
    auto set = std::make_shared<ItemSet>();
    column(state, name)->visit(condition, [&](ItemRef item) {
      if (item.is_rated()) set->set(item.slot, true);
    });
    set->trim();
    return set;
  };
  return get<ItemSet>(state, condition != nullptr ? condition->key() : "", make);
}

std::shared_ptr<const ItemSet> CatalogCache::matching(const State& state,
                                                      const Condition& condition) {
  return select(state, ColumnName::of(condition), &condition);
}

std::shared_ptr<const ItemSet> CatalogCache::hidden(const State& state) {
  // Every list asks, so this spares most of them the lock.
  thread_local std::uint64_t state_with_none = 0;
  if (state.serial == state_with_none) return nullptr;
  auto set = select(state, {ColumnName::Kind::hidden}, nullptr);
  if (set->size() > 0) return set;
  state_with_none = state.serial;
  return nullptr;
}

}  // namespace cairn::storage
