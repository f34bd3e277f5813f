#include "crn/renumbering.hpp"

#include "crn/ranges.hpp"

#include <algorithm>
#include <numeric>

namespace cairn::crn {

void Renumbering::reset(Number limit) {
  std::size_t in_ranges = 0;
  for (const Range range : ranges_) {
    std::fill_n(positions_.data() + range.first, range.size(), absent);
    in_ranges += range.size();
  }
  for (const Number number : numbers().subspan(in_ranges)) positions_[number] = absent;
  ranges_.clear();
  size_ = 0;
  limit_ = limit;
  if (positions_.size() < limit) positions_.resize(limit, absent);
}

void Renumbering::make_room(std::size_t more) {
  if (numbers_.size() < size_ + more) numbers_.resize(2 * (size_ + more));
}

void Renumbering::add_range(Range range) {
  make_room(range.size());
  ranges_.push_back(range);
  Number* const numbers = numbers_.data() + size_;
  Number* const positions = positions_.data() + range.first;
  std::iota(numbers, numbers + range.size(), static_cast<Number>(range.first));
  std::iota(positions, positions + range.size(), static_cast<Number>(size_));
  size_ += range.size();
}

// Whether a number is new is as good as random, so nothing branches on it. Nor is anything stored
// at a place that depends on it until the second loop, since that would hold up the next look-up.
void Renumbering::add(std::span<const Number> numbers, Number* positions) {
  make_room(numbers.size());
  Number* const table = positions_.data();
  auto next = static_cast<Number>(size_);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const Number number = numbers[i];
    const Number known = table[number];
    positions[i] = table[number] = std::min(known, next);
    next += known >> 31U;  // No position has the top bit that `absent` has.
  }
  Number* const met = numbers_.data();
#pragma GCC unroll 4
  for (std::size_t i = 0; i < numbers.size(); ++i) met[positions[i]] = numbers[i];
  size_ = next;
}

void gather_counts(const Net& net, Side side, const Renumbering& numbering,
                   Buffer<std::int32_t>& counts) {
  const std::span<const Number> numbers = numbering.numbers();
  counts.resize(padded(numbers.size()));
  CountReader count_of(net, side);

  std::int32_t* out = counts.data();
  for (const Range range : numbering.ranges()) {
    for_each_piece(range, TallyPage::size,
                   [&](Range page) { out = std::copy_n(count_of(page.first), page.size(), out); });
  }
  for (const Number number : numbers.subspan(static_cast<std::size_t>(out - counts.data()))) {
    *out++ = *count_of(number);
  }
  std::fill(out, counts.data() + counts.size(), 0);
}

}  // namespace cairn::crn
