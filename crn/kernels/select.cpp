#include "crn/kernels/select.hpp"

#include "crn/buffer.hpp"
#include "crn/kernels/targets.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#define HWY_TARGET_INCLUDE "crn/kernels/select.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::crn::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

inline constexpr std::size_t slack = 64;

// Appends the chosen lanes. May overwrite one vector past them.
template <class D>
HWY_INLINE void append(D d, hn::Vec<D> lanes, hn::Mask<D> chosen, hn::TFromD<D>* out,
                       std::size_t& count) {
  hn::StoreU(hn::Compress(lanes, chosen), d, out + count);
  count += hn::CountTrue(d, chosen);
}

// Quickselect with branch-free partitions. Scrambles `values`; `spare` is as long.
template <class T>
T kth_largest(T* values, T* spare, std::size_t count, std::size_t k) {
  const hn::ScalableTag<T> d;
  for (std::uint32_t dice = 1;;) {
    const auto sample = [&] {
      dice = (dice * 1664525U) + 1013904223U;
      return values[(dice * std::uint64_t{count}) >> 32U];
    };
    const T a = sample();
    const T b = sample();
    const T c = sample();
    const T pivot = std::max(std::min(a, b), std::min(std::max(a, b), c));
    const auto pivots = hn::Set(d, pivot);
    // Copies of the pivot go to neither part, so they make a harmless last vector.
    hn::StoreU(pivots, d, values + count);
    std::size_t above = 0;
    std::size_t below = 0;
    for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
      const auto lanes = hn::LoadU(d, values + i);
      append(d, lanes, hn::Gt(lanes, pivots), spare, above);
      append(d, lanes, hn::Lt(lanes, pivots), values, below);
    }
    if (k <= above) {
      std::swap(values, spare);
      count = above;
    } else if (k <= count - below) {
      return pivot;
    } else {
      k -= count - below;
      count = below;
    }
  }
}

// The kth largest maximum of `groups` interleaved groups is at most the kth largest score.
template <class T>
T bound_by_maxima(std::span<const T> scores, std::size_t k, std::size_t groups, T* maxima,
                  T* spare) {
  const hn::ScalableTag<T> d;
  const std::size_t step = hn::Lanes(d);
  for (std::size_t i = 0; i < groups; i += 4 * step) {
    std::array<hn::Vec<decltype(d)>, 4> highest;
    for (std::size_t j = 0; j < 4; ++j) highest[j] = hn::LoadU(d, &scores[i + (j * step)]);
    for (std::size_t first = groups; first + groups <= scores.size(); first += groups) {
      for (std::size_t j = 0; j < 4; ++j) {
        highest[j] = hn::Max(highest[j], hn::LoadU(d, &scores[first + i + (j * step)]));
      }
    }
    for (std::size_t j = 0; j < 4; ++j) hn::StoreU(highest[j], d, maxima + i + (j * step));
  }
  return kth_largest(maxima, spare, groups, k);
}

// Sets the positions of the scores that are `least` or more, of which there are about `expected`.
template <class T, class Position>
std::size_t find_at_least(std::span<const T> scores, T least, std::size_t expected,
                          Position* positions) {
  const hn::ScalableTag<T> d;
  const hn::RebindToUnsigned<decltype(d)> whole;
  const std::size_t lanes = hn::Lanes(d);
  const auto bar = hn::Set(d, least);
  // Passing over four vectors at once pays only if that is the rule.
  const bool are_rare = expected * 16 * lanes < scores.size();
  std::size_t count = 0;
  std::size_t i = 0;
  for (; i + (4 * lanes) <= scores.size(); i += 4 * lanes) {
    std::array<hn::Vec<decltype(d)>, 4> four;
    for (std::size_t j = 0; j < 4; ++j) four[j] = hn::LoadU(d, &scores[i + (j * lanes)]);
    const auto highest = hn::Max(hn::Max(four[0], four[1]), hn::Max(four[2], four[3]));
    if (are_rare && hn::AllFalse(d, hn::Ge(highest, bar))) continue;
    for (std::size_t j = 0; j < 4; ++j) {
      const auto places =
          hn::Add(hn::Iota(whole, 0), hn::Set(whole, static_cast<Position>(i + (j * lanes))));
      append(whole, places, hn::RebindMask(whole, hn::Ge(four[j], bar)), positions, count);
    }
  }
  for (; i < scores.size(); ++i) {
    positions[count] = static_cast<Position>(i);
    count += scores[i] >= least ? 1U : 0U;
  }
  return count;
}

template <class T>
double select_as(const std::span<const T> scores, std::size_t k, T floor,
                 std::vector<Scored>& best) {
  using Position = hwy::MakeUnsigned<T>;
  thread_local Buffer<T> value_buffer;
  thread_local Buffer<Position> position_buffer;
  const std::size_t room = scores.size() + slack;
  value_buffer.resize(std::max(value_buffer.size(), 2 * room));
  position_buffer.resize(std::max(position_buffer.size(), room));
  T* const values = value_buffer.data();
  Position* const positions = position_buffer.data();

  T least = std::nextafter(floor, std::numeric_limits<T>::max());
  if (const std::size_t groups = parts_of(2 * k, 64) * 64; scores.size() >= 3 * groups) {
    least = std::max(least, bound_by_maxima(scores, k, groups, values, values + room));
  }
  std::size_t count = find_at_least(scores, least, k, positions);
  if (count > k) {
    for (std::size_t j = 0; j < count; ++j) values[j] = scores[positions[j]];
    least = kth_largest(values, values + room, count, k);
  }
  best.resize(count);
  std::size_t kept = 0;
  for (const Position position : std::span(positions, count)) {
    best[kept] = {scores[position], static_cast<Number>(position), static_cast<Number>(position)};
    kept += scores[position] >= least ? 1U : 0U;
  }
  best.resize(kept);
  return least;
}

double select_doubles(std::span<const double> scores, std::size_t k, double floor,
                      std::vector<Scored>& best) {
  return select_as(scores, k, floor, best);
}

double select_floats(std::span<const float> scores, std::size_t k, double floor,
                     std::vector<Scored>& best) {
  return select_as(scores, k, static_cast<float>(floor), best);
}

}  // namespace cairn::crn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::crn {

HWY_EXPORT(select_doubles);
HWY_EXPORT(select_floats);

double select_best(std::span<const double> scores, std::size_t k, double floor,
                   std::vector<Scored>& best) {
  return HWY_DYNAMIC_DISPATCH(select_doubles)(scores, k, floor, best);
}

double select_best(std::span<const float> scores, std::size_t k, double floor,
                   std::vector<Scored>& best) {
  return HWY_DYNAMIC_DISPATCH(select_floats)(scores, k, floor, best);
}

}  // namespace cairn::crn
#endif
