#include "storage/cache/stored_net.hpp"

#include "crn/cancellation.hpp"

namespace cairn::storage {
namespace {

constexpr std::size_t least_shared_reads = 16;

}  // namespace

inline const Node* StoredNet::held(const Slot& slot) const {
  if (epoch_ == nullptr) [[unlikely]]
    epoch_ = &cache_->pin();
  const Node* found = slot.node.load(std::memory_order_acquire);
  while (found != nullptr && found->since > state_->serial) [[unlikely]] {
    found = found->since > epoch_->state->serial ? found->older : nullptr;
  }
  if (found == nullptr) [[unlikely]] {
    const auto loaded = loaded_.find(&slot);
    return loaded == loaded_.end() ? nullptr : loaded->second.node;
  }
  // Writing the flag every time would bounce its cache line between cores.
  if (!found->used.load(std::memory_order_relaxed))
    found->used.store(true, std::memory_order_relaxed);
  return found;
}

const Node& StoredNet::keep(Slot& slot, std::unique_ptr<Node> read) const {
  Loaded& loaded = loaded_[&slot];
  loaded = {read.get(), std::move(read)};
  cache_->offer(slot, loaded.owned, state_->serial);
  if (loaded.owned) owned_bytes_ += loaded.owned->bytes;
  return *loaded.node;
}

template <class T, class Read>
const T& StoredNet::node(Slots<T>& slots, Number number, Read read) const {
  Slot& slot = slots[number];
  const Node* found = held(slot);
  if (found == nullptr) [[unlikely]]
    found = &keep(slot, std::make_unique<NodeOf<T>>(read));
  return static_cast<const NodeOf<T>*>(found)->value;
}

// Each step for all the numbers before the next, so that their cache misses overlap.
void StoredNet::gather(Side side, std::span<const Number> numbers,
                       std::vector<const crn::Arcs*>& found) const {
  crn::check_cancelled();
  using ArcsNode = NodeOf<crn::Arcs>;
  Slots<crn::Arcs>& slots = cache_->arcs[side];
  for (const Number number : numbers) {
    const char* const node =
        reinterpret_cast<char*>(slots[number].node.load(std::memory_order_relaxed));
    if (node == nullptr) continue;
    __builtin_prefetch(node);
    __builtin_prefetch(node + crn::cache_line);
    __builtin_prefetch(node + sizeof(ArcsNode) - 1);
  }
  found.resize(numbers.size());
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (const Node* const node = held(slots[numbers[i]])) {
      found[i] = &static_cast<const ArcsNode*>(node)->value;
    } else {
      missing.push_back(i);
    }
  }
  if (missing.empty()) return;

  std::vector<std::unique_ptr<ArcsNode>> nodes(missing.size());
  const auto read = [&](std::size_t i) {
    crn::check_cancelled();
    nodes[i] =
        std::make_unique<ArcsNode>([&] { return state_->read_arcs(side, numbers[missing[i]]); });
  };
  static const crn::Workers alone(1);
  (workers_ != nullptr && missing.size() >= least_shared_reads ? *workers_ : alone)
      .for_each(missing.size(), read);
  for (std::size_t i = 0; i < missing.size(); ++i) {
    found[missing[i]] = &nodes[i]->value;
    keep(slots[numbers[missing[i]]], std::move(nodes[i]));
  }
}

// A node that is evicted stays in memory until this view is released, so this evicts none.
void StoredNet::list_arcs(Side side, Number number, crn::ArcList& out) const {
  const bool keeps = held(cache_->arcs[side][number]) != nullptr ||
                     cache_->bytes() + owned_bytes_ < cache_->budget() - (cache_->budget() / 4);
  keeps ? arcs(side, number).list(out) : state_->read_arcs(side, number).list(out);
}

const crn::Arcs& StoredNet::arcs(Side side, Number number) const {
  return node(cache_->arcs[side], number, [&] { return state_->read_arcs(side, number); });
}

double StoredNet::value(Number user, Number item) const {
  using enum Scale::Kind;
  const Scale::Kind kind = scale().kind();
  if (kind != counts && kind != logarithmic && kind != continuous) return Net::value(user, item);
  return state_->read_case(user).find(item).value(scale());
}

std::vector<Time> StoredNet::times(Number user) const { return state_->read_case(user).times; }

const crn::History& StoredNet::history(Number user) const {
  return node(cache_->histories, user, [&] {
    const Links links = state_->read_case(user);
    return crn::History(links.arcs, links.times);
  });
}

const crn::LatestRaters& StoredNet::latest_raters(Number item) const {
  return node(cache_->latest_raters, item,
              [&] { return crn::LatestRaters(*this, read_raters(*state_, item)); });
}

std::shared_ptr<const crn::Activity> StoredNet::activity(const crn::Recency& recency) const {
  return cache_->activity_log.activity(*state_, recency);
}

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
