#include "storage/cache/node_cache.hpp"

namespace cairn::storage {

NodeCache::NodeCache(std::shared_ptr<const State> state, std::size_t budget)
    : catalog(budget - (budget / 4), [this] { make_room(); }), budget_(budget) {
  std::unique_lock lock(mutex_);
  start_epoch(std::move(state), lock);
}

NodeCache::~NodeCache() {
  for (Slot* slot : filled_) retire(slot->node);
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
  std::unique_lock lock(mutex_);
  start_epoch(current_->state, lock);
}

void NodeCache::retire(Node* node) {
  bytes_ -= node->bytes;
  current_->retired.emplace_back(node);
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
    hand_ %= filled_.size();
    Slot& slot = *filled_[hand_];
    Node* const node = slot.node.load(std::memory_order_relaxed);
    if (node->used.exchange(false, std::memory_order_relaxed) && spared++ < filled_.size()) {
      ++hand_;
      continue;
    }
    empty(slot);
    ++hand_;
  }
}

// Unlocks, so that nobody waits while old epochs are freed.
void NodeCache::start_epoch(std::shared_ptr<const State> state,
                            std::unique_lock<std::mutex>& lock) {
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
  cache_->filled_.clear();
}

void NodeCache::Update::publish() {
  if (cache_->bytes_ > cache_->room()) cache_->evict();
  cache_->start_epoch(std::move(next_), lock_);
}

}  // namespace cairn::storage
