#include "crn/listed_sums.hpp"

#include <algorithm>
#include <utility>

namespace cairn::crn {
namespace {

constexpr std::uint32_t pack(std::uint32_t low, std::uint32_t high) { return low | (high << 16U); }
constexpr std::int32_t low_of(std::uint32_t word) { return static_cast<std::uint16_t>(word); }
constexpr std::int32_t high_of(std::uint32_t word) { return low_of(word >> 16U); }

// Lists are too short for the hardware to see them coming.
void prefetch(const ActiveList& list) {
  const std::size_t count = std::min<std::size_t>(list.numbers.size(), 128);
  for (std::size_t i = 0; i < count; i += cache_line / sizeof(Number))
    __builtin_prefetch(&list.numbers[i]);
  __builtin_prefetch(list.levels);
}

}  // namespace

PackedSums ListedSums::from(std::size_t number) {
  std::uint32_t* const first = &words_[number - first_];
  return {first, first + stride_, first + (2 * stride_)};
}

void ListedSums::add(std::span<ActiveList> lists, int levels, Range window) {
  first_ = window.first;
  // The extra line keeps the arrays from competing for the same cache sets.
  stride_ = window.size() + (cache_line / sizeof(std::uint32_t));
  words_.resize(std::max(words_.size(), 3 * stride_), 0);
  const PackedSums sums = from(first_);
  const std::int32_t most_arcs = UINT16_MAX / (levels * levels);
  constexpr std::size_t ahead = 4;

  for (std::size_t i = 0; i < lists.size(); ++i) {
    if (i + ahead < lists.size()) prefetch(lists[i + ahead]);
    const std::uint32_t x = lists[i].activation->x;
    lists[i].take_below(window.end, [&](Number number, std::uint32_t y) {
      const std::size_t at = number - window.first;
      const std::uint32_t n_x = sums.n_x[at] += pack(1, x);
      sums.y_xx[at] += pack(y, x * x);
      sums.yy_xy[at] += y * pack(y, x);
      if (low_of(n_x) == most_arcs) [[unlikely]] {
        overflow_.push_back({number, std::exchange(sums.n_x[at], 0),
                             std::exchange(sums.y_xx[at], 0), std::exchange(sums.yy_xy[at], 0)});
      }
    });
  }
  std::ranges::sort(overflow_, std::greater(), &Overflow::number);
}

void ListedSums::add_overflow(Range page, Moments<std::int32_t>& sums) {
  for (; !overflow_.empty() && overflow_.back().number < page.end; overflow_.pop_back()) {
    const auto [number, n_x, y_xx, yy_xy] = overflow_.back();
    const std::size_t at = number - page.first;
    sums.n[at] += low_of(n_x);
    sums.x[at] += high_of(n_x);
    sums.y[at] += low_of(y_xx);
    sums.xx[at] += high_of(y_xx);
    sums.yy[at] += low_of(yy_xy);
    sums.xy[at] += high_of(yy_xy);
  }
}

}  // namespace cairn::crn
