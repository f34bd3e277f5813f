#pragma once

#include "crn/net.hpp"
#include "storage/catalog/column.hpp"
#include "storage/catalog/item_set.hpp"

#include <atomic>
#include <deque>
#include <list>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace cairn::storage {

struct Naming;

/// What lists need to know of the catalogue, within a byte budget: columns, and for each condition
/// the set of items that meet it. Safe to share between threads.
///
/// A commit only logs which entries it changed. A query that finds a column or a set from another
/// state, whether earlier or later, reads those entries again from its own state. So a change costs
/// what it touched, and every query sees exactly its own state.
class CatalogCache {
 public:
  /// An entry that changed, or an item that gained or lost its number.
  struct Change {
    Number hash;
    std::optional<Number> number;
  };

  /// `on_growth` runs after bytes() may have risen.
  CatalogCache(std::size_t budget, std::function<void()> on_growth)
      : budget_(budget), on_growth_(std::move(on_growth)) {}

  /// The rated items for which the condition holds, leaving aside whether it is negated.
  std::shared_ptr<const ItemSet> matching(const State& state, const Condition& condition);
  /// Null if no rated item is hidden.
  std::shared_ptr<const ItemSet> hidden(const State& state);
  std::shared_ptr<const CatalogColumn> column(const State& state, const ColumnName& name);

  /// What a commit must log, given the state before it. Absent if that is too much to be worth it.
  [[nodiscard]] std::optional<std::vector<Change>> changes_of(
      const crn::Net& before, std::span<const std::string> changed_entries,
      std::span<const Naming> namings) const;
  /// Comes before the state with this serial is published, if that changes entries or items'
  /// numbers. Absent changes mean that anything may have changed.
  void log(std::uint64_t serial, const std::optional<std::vector<Change>>& changes) noexcept;

  [[nodiscard]] std::size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }

 private:
  struct Logged {
    std::uint64_t serial;
    Change change;
  };
  /// A column or a set.
  struct Entry {
    std::string key;
    bool is_column = false;
    /// Held while it is read or updated, so that queries which need it share the work.
    std::timed_mutex making;
    std::shared_ptr<const void> value;
    std::uint64_t serial = 0;
    std::size_t bytes = 0;
  };
  using Entries = std::list<std::shared_ptr<Entry>>;  // The most recently used is first.

  /// Returns `make(old, changes)`, where `old` may be null, unless the cached value is still true.
  template <class Value, class Make>
  std::shared_ptr<const Value> get(const State& state, const std::string& key, Make make);
  std::shared_ptr<const ItemSet> select(const State& state, const ColumnName& name,
                                        const Condition* condition);
  [[nodiscard]] bool holds(const std::string& key);

  [[nodiscard]] std::size_t most_changes() const;
  void clear(std::uint64_t serial) noexcept;

  // These need the mutex.
  std::shared_ptr<Entry> use(const std::string& key, bool is_column);
  /// The changes between two states, or nothing if the log does not reach back that far.
  [[nodiscard]] std::optional<std::vector<Change>> changes_between(std::uint64_t one,
                                                                   std::uint64_t other) const;
  void keep(Entry& entry, std::shared_ptr<const void> value, std::size_t bytes,
            std::uint64_t serial);
  void evict(Entries::iterator place);

  std::size_t budget_;
  std::function<void()> on_growth_;
  std::atomic<std::size_t> bytes_ = 0;
  std::mutex mutex_;
  std::deque<Logged> log_;
  std::uint64_t logged_since_ = 0;  // The log has every change made after this state.
  Entries sets_, columns_;
  std::unordered_map<std::string_view, Entries::iterator> by_key_;
};

}  // namespace cairn::storage
