#pragma once

#include "storage/cache/state.hpp"
#include "storage/cache/stored_times.hpp"
#include "storage/catalog/catalog_cache.hpp"

#include <atomic>
#include <bit>
#include <deque>
#include <mutex>

namespace cairn::storage {

/// An immutable piece of the net, as it has been from the state `since` on.
struct Node {
  Node() = default;
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  Node(Node&&) = delete;
  Node& operator=(Node&&) = delete;
  virtual ~Node() = default;

  std::uint64_t since = 0;
  const Node* older = nullptr;  ///< What it replaced. Alive only for pins taken before `since`.
  std::size_t bytes = 0;
  std::uint32_t place = 0;  ///< Of its slot, among those that the cache has filled.
  mutable std::atomic<bool> used = true;
};

template <class T>
struct NodeOf final : Node {
  template <class Make>
  explicit NodeOf(Make make) : value(make()) {
    bytes = sizeof(Node) + value.bytes();
  }
  T value;
};

struct Slot {
  std::atomic<Node*> node = nullptr;
  std::uint64_t changed = 0;  ///< The last state that changed it, cached or not.
};

/// A slot for every number. It grows by doubling without moving any, so readers need no lock, and
/// it takes memory only for the pages of slots that are written.
class SlotTable {
 public:
  SlotTable() = default;
  SlotTable(const SlotTable&) = delete;
  SlotTable& operator=(const SlotTable&) = delete;
  SlotTable(SlotTable&&) = delete;
  SlotTable& operator=(SlotTable&&) = delete;
  ~SlotTable();

  Slot& operator[](Number number) {
    const std::uint64_t place = std::uint64_t{number} + first_segment;
    const std::uint64_t size = std::bit_floor(place);
    const auto segment = static_cast<std::size_t>(std::countr_zero(size));
    Slot* slots = segments_[segment].load(std::memory_order_acquire);
    if (slots == nullptr) [[unlikely]]
      slots = grow(segment);
    return slots[place - size];
  }
  /// Gives the memory back to the system. Every slot must be empty; readers may go on reading them.
  void release_memory();

 private:
  static constexpr std::uint64_t first_segment = 256;

  Slot* grow(std::size_t segment);

  std::array<std::atomic<Slot*>, 33> segments_{};
  std::mutex growing_;
};

/// Slots whose nodes hold a T.
template <class T>
class Slots : public SlotTable {};

/// Guesses an id's number from its hash. A guess is checked against the names of the asker's own
/// state, so nothing here ever needs to be withdrawn.
class NumberHints {
 public:
  /// One more than the number, or 0.
  std::atomic<Number>& operator[](std::string_view id) {
    return hints_[std::hash<std::string_view>()(id) % hints_.size()];
  }

 private:
  std::array<std::atomic<Number>, 32'768> hints_{};
};

/// Holds the current state, and nodes of it within a byte budget.
///
/// Readers take no lock on a hit. A node that a write or an eviction displaces is retired into the
/// current epoch, and is freed once no reader has that epoch, or an earlier one, pinned.
class NodeCache {
 public:
  struct Epoch {
    std::shared_ptr<const State> state;
    std::atomic<std::size_t> pins = 0;
    std::vector<std::unique_ptr<Node>> retired;
  };

  /// Moves the cache to the next state. Readers see all of it at once, from publish() on.
  class Update {
   public:
    Update(NodeCache& cache, std::shared_ptr<const State> next)
        : cache_(&cache), lock_(cache.mutex_), next_(std::move(next)) {}
    Update(const Update&) = delete;
    Update& operator=(const Update&) = delete;
    Update(Update&&) = delete;
    Update& operator=(Update&&) = delete;
    /// If an exception cut the patching short, publishes the next state with no cached nodes.
    ~Update();

    /// Replaces a cached value with change(value).
    template <class T, class Change>
    void patch(Slots<T>& slots, Number number, Change change) {
      Slot& slot = slots[number];
      slot.changed = next_->serial;
      if (Node* old = slot.node.load(std::memory_order_relaxed)) {
        const T& value = static_cast<const NodeOf<T>*>(old)->value;
        replace(slot, std::make_unique<NodeOf<T>>([&] { return change(value); }));
      }
    }
    /// The same, where change(value) is an optional. If it is empty, the value is dropped.
    template <class T, class Change>
    void patch_or_drop(Slots<T>& slots, Number number, Change change) {
      const Node* const old = slots[number].node.load(std::memory_order_relaxed);
      std::optional<T> next;
      if (old != nullptr) next = change(static_cast<const NodeOf<T>*>(old)->value);
      if (!next) return drop(slots[number]);
      patch(slots, number, [&](const T&) { return std::move(*next); });
    }
    /// Takes a value out of the cache, so that the next query reads it afresh.
    void drop(Slot& slot);
    [[nodiscard]] std::uint64_t serial() const { return next_->serial; }
    /// For changes too large to patch.
    void drop_everything();
    /// The same, but leaves the catalogue's cache to the caller.
    void drop_nodes();
    void publish();

   private:
    void replace(Slot& slot, std::unique_ptr<Node> node);

    NodeCache* cache_;
    std::unique_lock<std::mutex> lock_;
    std::shared_ptr<const State> next_;
  };

  NodeCache(std::shared_ptr<const State> state, std::size_t budget);
  NodeCache(const NodeCache&) = delete;
  NodeCache& operator=(const NodeCache&) = delete;
  NodeCache(NodeCache&&) = delete;
  NodeCache& operator=(NodeCache&&) = delete;
  ~NodeCache();

  [[nodiscard]] std::shared_ptr<const State> current() const;
  /// The caller takes one off `pins` when it has finished with the nodes it found.
  [[nodiscard]] Epoch& pin();
  /// Takes a node that was read from a state, unless the slot has changed since or is filled.
  void offer(Slot& slot, std::unique_ptr<Node>& node, std::uint64_t serial);

  /// Frees what no reader can still see, without waiting for the next write.
  void collect();
  /// How often collect() was called. When this rises, someone is waiting for older states to go.
  [[nodiscard]] std::uint64_t collections() const { return collections_; }

  [[nodiscard]] std::size_t budget() const { return budget_; }
  [[nodiscard]] std::size_t bytes() const;

  crn::PerSide<Slots<crn::Arcs>> arcs;
  crn::PerSide<Slots<crn::TallyPage>> tallies;
  crn::PerSide<Slots<crn::NamePage>> names;
  crn::PerSide<NumberHints> hints;
  /// May take three quarters of the budget. The nodes get what it does not use.
  CatalogCache catalog;
  Slots<crn::History> histories;
  Slots<crn::LatestRaters> latest_raters;
  ActivityLog activity_log;

 private:
  [[nodiscard]] std::size_t room() const { return budget_ - std::min(catalog.bytes(), budget_); }
  void make_room();
  void retire(Node* node);
  void empty(Slot& slot);
  void evict();
  void start_epoch(std::shared_ptr<const State> state, std::unique_lock<std::mutex>& lock);

  std::size_t budget_;
  std::atomic<std::uint64_t> collections_ = 0;
  mutable std::mutex mutex_;  // Guards everything below, and Slot::changed.
  std::size_t bytes_ = 0;
  std::uint64_t all_changed_ = 0;
  std::vector<Slot*> filled_;
  std::size_t next_to_evict_ = 0;
  std::uint64_t most_numbers_ = 0;  // Of both sides, in any state since everything was dropped.
  std::deque<std::unique_ptr<Epoch>> epochs_;
  mutable std::mutex
      current_mutex_;  // Held for an instant, so that readers never wait for a patch.
  Epoch* current_ = nullptr;
};

}  // namespace cairn::storage
