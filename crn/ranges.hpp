#pragma once

#include "crn/net.hpp"

#include <functional>
#include <span>
#include <vector>

namespace cairn::crn {

/// What it takes to propagate along some arcs.
struct Effort {
  std::size_t rows = 0;
  std::size_t listed = 0;

  void add(const Arcs& arcs) {
    rows += arcs.rows().size();
    listed += arcs.listed_numbers().size();
  }
};

/// The numbers that arcs lead to, and how to work through them.
struct NumberSpace {
  /// One whole side.
  static NumberSpace of(const Net& net, Side side) {
    return {padded(net.limit(side)), net.workers()};
  }

  std::size_t size = 0;  ///< A multiple of group_size.
  const Workers* workers = nullptr;
};

/// Cuts a space into ranges of whole blocks, and visits each. If the effort is great, it does so
/// on all of the space's threads, so `visit` must not use the net.
void for_each_range(const NumberSpace& space, Effort effort,
                    const std::function<void(Range)>& visit);

/// Cuts `whole` into pieces of `size`, the last perhaps shorter, and visits each.
void for_each_piece(Range whole, std::size_t size, const auto& visit) {
  for (std::size_t first = whole.first; first < whole.end; first += size) {
    visit(Range{first, std::min(first + size, whole.end)});
  }
}

/// One side's tallies, which any thread may read while the net holds them.
class TallyPages {
 public:
  void load(const Net& net, Side side) {
    pages_.resize(parts_of(net.limit(side), TallyPage::size));
    for (Number page = 0; page < pages_.size(); ++page) pages_[page] = &net.tally_page(side, page);
  }
  void adopt(std::span<const TallyPage> pages) {
    pages_.clear();
    for (const TallyPage& page : pages) pages_.push_back(&page);
  }
  /// From a number to the end of its page.
  [[nodiscard]] Tallies from(std::size_t number) const {
    return pages_[number / TallyPage::size]->from(number % TallyPage::size);
  }

 private:
  std::vector<const TallyPage*> pages_;
};

}  // namespace cairn::crn
