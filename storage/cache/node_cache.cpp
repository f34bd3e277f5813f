#include "storage/cache/node_cache.hpp"

#include "storage/rocks/memory_reserve.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace cairn::storage {
namespace {

std::size_t segment_bytes(std::size_t segment) { return sizeof(Slot) << segment; }

std::uint64_t numbers_in(const State& state) {
  return std::uint64_t{state.ledger.totals.limit.users} + state.ledger.totals.limit.items;
}

}  // namespace

SlotTable::~SlotTable() {
  for (std::size_t segment = 0; segment < segments_.size(); ++segment) {
    if (Slot* const slots = segments_[segment]) ::munmap(slots, segment_bytes(segment));
  }
}

// Anonymous pages read as zeros, which is what an empty slot holds.
Slot* SlotTable::grow(std::size_t segment) {
  const std::lock_guard lock(growing_);
  if (segments_[segment] == nullptr) {
    void* const pages = ::mmap(nullptr, segment_bytes(segment), PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    segments_[segment] = static_cast<Slot*>(pages);
  }
  return segments_[segment];
}

void SlotTable::release_memory() {
  for (std::size_t segment = 0; segment < segments_.size(); ++segment) {
    if (Slot* const slots = segments_[segment])
      ::madvise(slots, segment_bytes(segment), MADV_DONTNEED);
  }
}

NodeCache::NodeCache(std::shared_ptr<const State> state, std::size_t budget)
    : catalog(budget - (budget / 4), [this] { make_room(); }),
      budget_(budget),
      most_numbers_(numbers_in(*state)) {
  std::unique_lock lock(mutex_);
  start_epoch(std::move(state), lock);
}

NodeCache::~NodeCache() {
  for (Slot* slot : filled_) delete slot->node.load();  // NOLINT(*-owning-memory)
}

std::shared_ptr<const State> NodeCache::current() const {
  const std::lock_guard lock(current_mutex_);
  return current_->state;
}

NodeCache::Epoch& NodeCache::pin() {
  const std::lock_guard lock(current_mutex_);
  ++current_->pins;
  return *current_;
}

std::size_t NodeCache::bytes() const {
  const std::lock_guard lock(mutex_);
  return bytes_ + catalog.bytes();
}

void NodeCache::offer(Slot& slot, std::unique_ptr<Node>& node, std::uint64_t serial) {
  std::unique_lock lock(mutex_);
  node->since = std::max(slot.changed, all_changed_);
  if (node->since > serial || slot.node.load(std::memory_order_relaxed) != nullptr) return;
  node->place = static_cast<std::uint32_t>(filled_.size());
  filled_.push_back(&slot);
  bytes_ += node->bytes;
  slot.node.store(node.release(), std::memory_order_release);
  if (bytes_ <= room()) return;
  evict();
  start_epoch(current_->state, lock);
}

void NodeCache::make_room() {
  std::unique_lock lock(mutex_);
  if (bytes_ <= room()) return;
  evict();
  start_epoch(current_->state, lock);
}

void NodeCache::collect() {
  ++collections_;
  std::unique_lock lock(mutex_);
  start_epoch(current_->state, lock);
}

void NodeCache::retire(Node* node) {
  const ReserveScope reserve;
  current_->retired.emplace_back(node);
  bytes_ -= node->bytes;
}

void NodeCache::empty(Slot& slot) {
  Node* const node = slot.node.load(std::memory_order_relaxed);
  retire(node);
  filled_.back()->node.load(std::memory_order_relaxed)->place = node->place;
  filled_[node->place] = filled_.back();
  filled_.pop_back();
  slot.node.store(nullptr, std::memory_order_release);
}

// The clock algorithm. It goes a little under the budget, so that it need not run on every miss.
void NodeCache::evict() {
  std::size_t spared = 0;
  const std::size_t most = room();
  while (bytes_ > most - (most / 64)) {
    next_to_evict_ %= filled_.size();
    Slot& slot = *filled_[next_to_evict_];
    Node* const node = slot.node.load(std::memory_order_relaxed);
    if (node->used.exchange(false, std::memory_order_relaxed) && spared++ < filled_.size()) {
      ++next_to_evict_;
      continue;
    }
    empty(slot);
    ++next_to_evict_;
  }
}

// Unlocks, so that nobody waits while old epochs are freed.
void NodeCache::start_epoch(std::shared_ptr<const State> state,
                            std::unique_lock<std::mutex>& lock) {
  const ReserveScope reserve;
  epochs_.push_back(std::make_unique<Epoch>());
  epochs_.back()->state = std::move(state);
  {
    const std::lock_guard swapping(current_mutex_);
    current_ = epochs_.back().get();
  }
  std::vector<std::unique_ptr<Epoch>> ended;
  while (epochs_.size() > 1 && epochs_.front()->pins == 0) {
    ended.push_back(std::move(epochs_.front()));
    epochs_.pop_front();
  }
  lock.unlock();
}

NodeCache::Update::~Update() {
  if (!next_) return;
  const ReserveScope reserve;
  drop_everything();
  publish();
}

void NodeCache::Update::replace(Slot& slot, std::unique_ptr<Node> node) {
  Node* const old = slot.node.load(std::memory_order_relaxed);
  node->since = next_->serial;
  node->older = old;
  node->place = old->place;
  node->used.store(old->used.load(std::memory_order_relaxed), std::memory_order_relaxed);
  cache_->retire(old);
  cache_->bytes_ += node->bytes;
  slot.node.store(node.release(), std::memory_order_release);
}

void NodeCache::Update::drop(Slot& slot) {
  slot.changed = next_->serial;
  if (slot.node.load(std::memory_order_relaxed) != nullptr) cache_->empty(slot);
}

void NodeCache::Update::drop_everything() {
  cache_->catalog.log(next_->serial, std::nullopt);
  drop_nodes();
}

void NodeCache::Update::drop_nodes() {
  cache_->activity_log.restart(next_->serial);
  cache_->all_changed_ = next_->serial;
  for (Slot* slot : cache_->filled_) cache_->retire(slot->node.exchange(nullptr));
  cache_->filled_ = std::vector<Slot*>();
  cache_->most_numbers_ = 0;
  for (const Side side : crn::both_sides) cache_->arcs[side].release_memory();
  cache_->histories.release_memory();
  cache_->latest_raters.release_memory();
}

void NodeCache::Update::publish() {
  // A store that has shrunk this much starts afresh: its slots, and the way its nodes are laid out,
  // are those of a much larger one.
  constexpr std::uint64_t few_numbers = 16'384;
  if (cache_->most_numbers_ > (2 * numbers_in(*next_)) + few_numbers) drop_nodes();
  cache_->most_numbers_ = std::max(cache_->most_numbers_, numbers_in(*next_));
  if (cache_->bytes_ > cache_->room()) cache_->evict();
  cache_->start_epoch(std::move(next_), lock_);
}

}  // namespace cairn::storage
