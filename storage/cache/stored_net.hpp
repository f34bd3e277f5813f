#pragma once

#include "storage/cache/node_cache.hpp"

#include <unordered_map>

namespace cairn::storage {

/// A view of one committed state, through the cache and, on a miss, that state's snapshot.
class StoredNet final : public crn::Net {
 public:
  explicit StoredNet(NodeCache& cache, const crn::Workers* workers = nullptr)
      : cache_(&cache), state_(cache.current()), workers_(workers) {}
  StoredNet(NodeCache& cache, std::shared_ptr<const State> state,
            const crn::Workers* workers = nullptr)
      : cache_(&cache), state_(std::move(state)), workers_(workers) {}
  StoredNet(const StoredNet&) = delete;
  StoredNet& operator=(const StoredNet&) = delete;
  StoredNet(StoredNet&&) = delete;
  StoredNet& operator=(StoredNet&&) = delete;
  ~StoredNet() override { unpin(); }

  [[nodiscard]] const State& state() const { return *state_; }
  [[nodiscard]] CatalogCache& catalog() const { return cache_->catalog; }

  [[nodiscard]] const Scale& scale() const override { return state_->scale; }
  [[nodiscard]] const crn::Totals& totals() const override { return state_->ledger.totals; }
  [[nodiscard]] std::uint64_t serial() const override { return state_->serial; }
  [[nodiscard]] std::unique_ptr<Net> fork() const override;
  void release() const override;
  [[nodiscard]] const crn::Workers* workers() const override { return workers_; }

  [[nodiscard]] std::optional<Number> find(Side side, std::string_view id) const override;
  [[nodiscard]] const crn::Arcs& arcs(Side side, Number number) const override;
  void list_arcs(Side side, Number number, crn::ArcList& out) const override;
  void gather(Side side, std::span<const Number> numbers,
              std::vector<const crn::Arcs*>& found) const override;
  [[nodiscard]] double value(Number user, Number item) const override;
  [[nodiscard]] std::vector<Time> times(Number user) const override;
  [[nodiscard]] const crn::History& history(Number user) const override;
  [[nodiscard]] const crn::LatestRaters& latest_raters(Number item) const override;
  [[nodiscard]] std::shared_ptr<const crn::Activity> activity(
      const crn::Recency& recency) const override;
  [[nodiscard]] const crn::TallyPage& tally_page(Side side, Number page) const override;
  [[nodiscard]] const crn::NamePage& name_page(Side side, Number page) const override;

 private:
  struct Loaded {
    const Node* node = nullptr;
    std::unique_ptr<Node> owned;  // If the cache would not take it.
  };

  /// Null unless it is in memory.
  const Node* held(const Slot& slot) const;
  const Node& keep(Slot& slot, std::unique_ptr<Node> read) const;
  template <class T, class Read>
  const T& node(Slots<T>& slots, Number number, Read read) const;
  void unpin() const;

  NodeCache* cache_;
  std::shared_ptr<const State> state_;
  const crn::Workers* workers_ = nullptr;
  mutable NodeCache::Epoch* epoch_ = nullptr;
  // However small the cache, a query reads each node from disk only once.
  mutable std::unordered_map<const Slot*, Loaded> loaded_;
  mutable std::size_t owned_bytes_ = 0;
};

}  // namespace cairn::storage
