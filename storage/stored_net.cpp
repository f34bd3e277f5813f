#include "storage/stored_net.hpp"

namespace cairn::storage {

template <class T, class Read>
const T& StoredNet::node(Slots<T>& slots, Number number, Read read) const {
  if (epoch_ == nullptr) [[unlikely]]
    epoch_ = &cache_->pin();
  Slot& slot = slots[number];
  const Node* found = slot.node.load(std::memory_order_acquire);
  while (found != nullptr && found->since > state_->serial) [[unlikely]] {
    found = found->since > epoch_->state->serial ? found->older : nullptr;
  }
  if (found == nullptr) [[unlikely]] {
    Loaded& loaded = loaded_[&slot];
    if (loaded.node == nullptr) {
      loaded.owned = std::make_unique<NodeOf<T>>(read);
      loaded.node = loaded.owned.get();
      cache_->offer(slot, loaded.owned, state_->serial);
      if (loaded.owned) owned_bytes_ += loaded.owned->bytes;
    }
    found = loaded.node;
  }
  // Writing the flag every time would bounce its cache line between cores.
  if (!found->used.load(std::memory_order_relaxed))
    found->used.store(true, std::memory_order_relaxed);
  return static_cast<const NodeOf<T>*>(found)->value;
}

const crn::Arcs& StoredNet::arcs(Side side, Number number) const {
  return node(cache_->arcs[side], number, [&] { return state_->read_arcs(side, number); });
}

std::vector<Time> StoredNet::times(Number user) const { return state_->read_case(user).times; }

const crn::TallyPage& StoredNet::tally_page(Side side, Number page) const {
  return node(cache_->tallies[side], page, [&] { return state_->read_tallies(side, page); });
}

const crn::NamePage& StoredNet::name_page(Side side, Number page) const {
  return node(cache_->names[side], page, [&] { return state_->read_names(side, page); });
}

std::optional<Number> StoredNet::find(Side side, std::string_view id) const {
  std::atomic<Number>& hint = cache_->hints[side][id];
  const Number guess = hint.load(std::memory_order_relaxed) - 1;
  if (guess < limit(side) && !id.empty() && name(side, guess) == id) return guess;
  const auto number = state_->find(side, id);
  if (number) hint.store(*number + 1, std::memory_order_relaxed);
  return number;
}

std::unique_ptr<crn::Net> StoredNet::fork() const {
  return std::make_unique<StoredNet>(*cache_, state_);
}

// A long job keeps some nodes that writes have since changed, since only it can use them.
void StoredNet::release() const {
  if (owned_bytes_ > cache_->budget() / 8) {
    loaded_.clear();
    owned_bytes_ = 0;
  }
  std::erase_if(loaded_, [](const auto& entry) { return !entry.second.owned; });
  unpin();
}

void StoredNet::unpin() const {
  if (epoch_ != nullptr) --epoch_->pins;
  epoch_ = nullptr;
}

}  // namespace cairn::storage
