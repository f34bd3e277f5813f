#pragma once

#include "crn/buffer.hpp"
#include "crn/numbers.hpp"

#include <cmath>

namespace cairn::crn {

/// The count, ΣY and ΣY² of one user's or item's levels, or a change to them.
struct Tally {
  std::int64_t count = 0;
  std::int64_t sum = 0;
  std::int64_t squares = 0;

  void add(Level level, std::int64_t times = 1) {
    if (level == 0) return;
    count += times;
    sum += times * level;
    squares += times * level * level;
  }
  Tally& operator+=(const Tally& other) {
    count += other.count;
    sum += other.sum;
    squares += other.squares;
    return *this;
  }
  [[nodiscard]] double mean() const {
    return static_cast<double>(sum) / static_cast<double>(count);
  }
  /// The sample deviation; 0 for fewer than two ratings.
  [[nodiscard]] double deviation() const {
    if (count < 2) return 0;
    const auto n = static_cast<double>(count);
    // These products pass 64 bits at about twelve million ratings, and doubles would cancel.
    __extension__ using Wide = __int128;
    const Wide spread = (Wide{count} * squares) - (Wide{sum} * sum);
    return std::sqrt(static_cast<double>(spread) / (n * (n - 1)));
  }
  bool operator==(const Tally&) const = default;
};

/// Part of a TallyPage.
struct Tallies {
  const std::int32_t* counts;
  const double* sums;
  const double* squares;
};

/// The tallies of consecutive numbers, laid out for vectors. The doubles hold exact integers.
struct alignas(cache_line) TallyPage {
  static constexpr Number size = 1024;

  std::array<std::int32_t, size> counts{};
  std::array<double, size> sums{};
  std::array<double, size> squares{};

  [[nodiscard]] Tally at(Number number) const {
    const Number slot = number % size;
    return {counts[slot], static_cast<std::int64_t>(sums[slot]),
            static_cast<std::int64_t>(squares[slot])};
  }
  [[nodiscard]] Tallies from(std::size_t slot) const {
    return {&counts[slot], &sums[slot], &squares[slot]};
  }
  void add(Number number, const Tally& change) {
    const Number slot = number % size;
    counts[slot] += static_cast<std::int32_t>(change.count);
    sums[slot] += static_cast<double>(change.sum);
    squares[slot] += static_cast<double>(change.squares);
  }
  [[nodiscard]] static std::size_t bytes() { return sizeof(TallyPage); }
};

struct Totals {
  PerSide<Number> limit;  ///< The next number to hand out.
  PerSide<Number> known;  ///< How many have a rating.
  std::uint64_t ratings = 0;
  std::uint64_t level_sum = 0;

  [[nodiscard]] double mean_level() const {
    return static_cast<double>(level_sum) / static_cast<double>(ratings);
  }
  bool operator==(const Totals&) const = default;
};

}  // namespace cairn::crn
