#pragma once

#include "crn/kernels/terms.hpp"
#include "crn/ranges.hpp"

#include <functional>
#include <vector>

namespace cairn::crn {

/// Propagates one term along each arc of some nodes, and sums the terms where they arrive.
class Spread {
 public:
  /// Starts afresh with `sources` nodes whose terms are from 0 to `largest`.
  void reset(const Scale& scale, std::size_t sources, double largest);
  /// Each arc at level y will carry weight × by_level[y], as TermTables::set rounds it.
  void add(const Arcs& arcs, double weight, const float* by_level);

  /// Sets `sums[n]` to what the arcs carry to each number n, in units, and calls `finish` on each
  /// page as soon as it is summed, perhaps on several threads.
  void run(const NumberSpace& space, Buffer<std::int32_t>& sums,
           const std::function<void(Range page)>& finish) const;

  [[nodiscard]] double unit() const { return unit_; }

 private:
  void run(Range range, std::int32_t* sums, const std::function<void(Range)>& finish) const;

  std::vector<const Arcs*> sources_;
  Effort effort_;
  TermTables tables_;
  double unit_ = 1;
};

}  // namespace cairn::crn
