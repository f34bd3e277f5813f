#pragma once

#include "crn/ranking.hpp"
#include "query/lists/candidates.hpp"
#include "query/peers/explanations.hpp"
#include "storage/cache/item_sets.hpp"

#include <cairn/query.hpp>

namespace cairn::storage {
class StoredNet;
}

namespace cairn::query {

/// Which users or items a list may hold, as numbers of one state. Threads may share it.
class Filter {
 public:
  /// Admits all.
  Filter() = default;
  /// For a list of the side `listed`. `options` must outlive it.
  Filter(const storage::StoredNet& net, crn::Side listed, const ListOptions& options);

  [[nodiscard]] bool includes_rated() const { return includes_rated_; }
  [[nodiscard]] std::size_t offset() const { return offset_; }
  /// How many must be ranked to give `count` after the offset.
  [[nodiscard]] std::size_t depth(std::size_t count) const {
    return count + std::min(offset_, SIZE_MAX - count);
  }

  template <class Entry>
  void skip_offset(std::vector<Entry>& list) const {
    const auto skipped = static_cast<std::ptrdiff_t>(std::min(offset_, list.size()));
    list.erase(list.begin(), list.begin() + skipped);
  }

  [[nodiscard]] bool admits_all() const;
  [[nodiscard]] bool admits(const crn::Net& net, crn::Side side, crn::Number number) const;
  [[nodiscard]] bool hides(crn::Side side, crn::Number number) const;

  /// The `count` best candidates that are admitted and score above `floor`, best first. It may
  /// overwrite the scores of the others.
  [[nodiscard]] std::vector<crn::Scored> choose(const crn::Net& net, crn::Side side,
                                                Candidates& candidates, std::size_t count,
                                                double floor = crn::excluded) const;

  /// Drops hidden items, which leaves what they contributed to the remainder.
  void conceal(Contributions& reasons) const;

 private:
  using SharedMarks = std::shared_ptr<const storage::Marks>;

  SharedMarks hidden_;
  bool lists_items_ = false;
  std::vector<SharedMarks> required_;
  std::vector<crn::Number> excluded_;  // In order.
  const std::function<bool(std::string_view)>* predicate_ = nullptr;
  bool includes_rated_ = false;
  std::size_t offset_ = 0;
};

}  // namespace cairn::query
