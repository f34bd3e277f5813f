#pragma once

#include "crn/buffer.hpp"
#include "crn/net.hpp"

#include <optional>
#include <span>
#include <vector>

namespace cairn::crn {

/// Gives the users or items that one query meets the positions 0, 1, 2, ... in order of arrival.
/// Arrays by position are then as long as what the query met, whatever the size of the store.
///
/// It keeps a table as long as the whole side, but touches only the entries that were met. So it
/// should be reused, through Scratch.
class Renumbering {
 public:
  /// Forgets every number. Those added next must be below `limit`.
  void reset(Number limit);

  /// Gives consecutive positions to consecutive numbers. A range starts with a block. Ranges must
  /// not overlap, and must be added before any single number.
  void add_range(Range range);
  /// Writes the position of each number, adding those that are new.
  void add(std::span<const Number> numbers, Number* positions);
  Number add(Number number) {
    Number position = 0;
    add({&number, 1}, &position);
    return position;
  }

  [[nodiscard]] std::optional<Number> position_of(Number number) const {
    if (number >= positions_.size() || positions_[number] == absent) return {};
    return positions_[number];
  }
  [[nodiscard]] Number limit() const { return limit_; }
  /// By position.
  [[nodiscard]] std::span<const Number> numbers() const { return {numbers_.data(), size_}; }
  /// The ranges that were added, which hold the first positions.
  [[nodiscard]] std::span<const Range> ranges() const { return ranges_; }

 private:
  static constexpr Number absent = UINT32_MAX;

  void make_room(std::size_t more);

  std::vector<Number> positions_;  // By number.
  Buffer<Number> numbers_;         // Only the first size_ are in use.
  std::size_t size_ = 0;
  Number limit_ = 0;
  std::vector<Range> ranges_;
};

/// Finds how many ratings users or items have. It reads only the pages of tallies that it needs.
class CountReader {
 public:
  CountReader(const Net& net, Side side)
      : net_(&net), side_(side), pages_(parts_of(net.limit(side), TallyPage::size)) {}

  /// The number's count, which the rest of its page follows.
  const std::int32_t* operator()(std::size_t number) {
    const std::int32_t*& page = pages_[number / TallyPage::size];
    if (page == nullptr) [[unlikely]] {
      page = net_->tally_page(side_, static_cast<Number>(number / TallyPage::size)).counts.data();
    }
    return page + (number % TallyPage::size);
  }

 private:
  const Net* net_;
  Side side_;
  std::vector<const std::int32_t*> pages_;
};

/// Sets `counts` to how many ratings each renumbered user or item has, by position, padded with
/// zeros to a multiple of group_size.
void gather_counts(const Net& net, Side side, const Renumbering& numbering,
                   Buffer<std::int32_t>& counts);

}  // namespace cairn::crn
