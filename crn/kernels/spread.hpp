#pragma once

#include "crn/ranges.hpp"

#include <span>
#include <vector>

namespace cairn::crn {

/// Propagation of one term for each entity, in fixed point, so that order cannot change a sum.
class Spread {
 public:
  /// Starts afresh with `sources` nodes whose terms are at most `largest`.
  void reset(const Scale& scale, std::size_t sources, double largest);
  /// Each arc at level y will carry weight × by_level[y]. `by_level` has table_size() entries.
  void add(const Arcs& arcs, double weight, const float* by_level);
  /// Sets `sums[n]` to what the arcs carry to each number n of a space, in units, and calls
  /// `finish` on each page as soon as it is summed, perhaps on several threads.
  void run(const NumberSpace& space, Buffer<std::uint32_t>& sums,
           const std::function<void(Range page)>& finish) const;

  /// Levels and the absent 0, rounded up to whole shuffles.
  [[nodiscard]] static std::size_t table_size(const Scale& scale) {
    return parts_of(static_cast<std::size_t>(scale.levels()) + 1, 16) * 16;
  }
  [[nodiscard]] double unit() const { return unit_; }
  /// Exactly what an arc of the `source`th node carries at a level.
  [[nodiscard]] double term(std::size_t source, Level level) const {
    return unit_ * terms_[(source * table_size_) + level];
  }

 private:
  void run(Range range, std::uint32_t* sums, const std::function<void(Range)>& finish) const;

  std::vector<const Arcs*> sources_;
  Effort effort_;
  Buffer<std::uint16_t> terms_;
  Buffer<std::uint8_t> term_bytes_;  // Per source and 16 levels: their low bytes, then their high.
  std::size_t table_size_ = 0;
  double unit_ = 1;
};

/// Adds factor × terms[i], rounded up, to sums[numbers[i]]. Terms are positive.
void scatter(std::span<const Number> numbers, const float* terms, float factor,
             std::uint32_t* sums);

}  // namespace cairn::crn
