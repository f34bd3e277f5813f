#pragma once

#include "crn/kernels/moments.hpp"

#include <vector>

namespace cairn::crn {

/// What is left of an activated item's list.
struct ActiveList {
  void take_below(std::size_t end, const auto& visit) {
    const Number* number = numbers.data();
    const Number* const last = number + numbers.size();
    const Level* level = levels;
    for (; number != last && *number < end; ++number, ++level) visit(*number, *level);
    numbers = {number, last};
    levels = level;
  }

  std::span<const Number> numbers;
  const Level* levels;
  const Activation* activation;
};

/// The exact sums of listed arcs, for a window of blocks. Packed, they take an arc three adds.
class ListedSums {
 public:
  /// Its sums fit the second-level cache.
  static constexpr std::size_t window_size = 16 * block_size;

  /// Takes each list's arcs in the window. sum_rows() must have emptied the last window's sums.
  void add(std::span<ActiveList> lists, int levels, Range window);
  [[nodiscard]] PackedSums from(std::size_t number);
  /// Adds what outgrew the packed sums. Pages come in order.
  void add_overflow(Range page, Moments<std::int32_t>& sums);

 private:
  struct Overflow {
    Number number;
    std::uint32_t n_x, y_xx, yy_xy;
  };

  std::size_t first_ = 0;
  std::size_t stride_ = 0;
  Buffer<std::uint32_t> words_;
  std::vector<Overflow> overflow_;  // Highest number first.
};

}  // namespace cairn::crn
