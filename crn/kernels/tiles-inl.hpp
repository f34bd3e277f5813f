// How kernels walk rows of codes. Highway includes this once for each target.

#if defined(CAIRN_CRN_KERNELS_TILES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_CRN_KERNELS_TILES_INL
#undef CAIRN_CRN_KERNELS_TILES_INL
#else
#define CAIRN_CRN_KERNELS_TILES_INL
#endif

#include "crn/arcs.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::crn::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Bytes = hn::CappedTag<std::uint8_t, 64>;
using Halves = hn::Repartition<std::uint16_t, Bytes>;
using Words = hn::Repartition<std::uint32_t, Bytes>;
using ByteVector = hn::Vec<Bytes>;
using HalfVector = hn::Vec<Halves>;
using WordVector = hn::Vec<Words>;

/// One vector's width of every row. A kernel finishes a tile over all rows before the next, which
/// keeps its sums in registers.
template <bool Wide>
class Tile {
 public:
  [[nodiscard]] static std::size_t count(Range part) {
    return part.size() / 2 / hn::Lanes(Bytes());
  }

  /// The `index`th of a part of a block.
  Tile(Range part, std::size_t index)
      : offset_((index * hn::Lanes(Bytes()) / 64 * group_size) + (index * hn::Lanes(Words()) % 16)),
        byte_(CodePlace(static_cast<Number>(part.first + offset_), Wide).byte) {}

  /// A byte for each code at the even positions, then for each at the odd.
  [[nodiscard]] HWY_INLINE std::array<ByteVector, 2> load(const std::uint8_t* row) const {
    const Bytes d;

    prefetch(row + byte_);
    const ByteVector first = hn::Load(d, row + byte_);
    if constexpr (Wide) {
      prefetch(row + byte_ + 64);
      return {first, hn::Load(d, row + byte_ + 64)};
    } else {
      const ByteVector nibble = hn::Set(d, 0x0F);
      const ByteVector upper = hn::BitCast(d, hn::ShiftRight<4>(hn::BitCast(Halves(), first)));
      return {hn::And(first, nibble), hn::And(upper, nibble)};
    }
  }

  /// The first offset, in the part, of the lanes that byte `byte` of each word of load()[parity]
  /// stands for.
  [[nodiscard]] std::size_t offset(std::size_t parity, std::size_t byte) const {
    return offset_ + (16 * ((2 * byte) + parity));
  }

 private:
  // Hardware prefetchers cannot follow a hundred rows at once. The second-level cache can wait for
  // more lines than the first, so it is asked first.
  static HWY_INLINE void prefetch(const std::uint8_t* codes) {
    constexpr std::size_t tile_bytes = Wide ? 128 : 64;
    __builtin_prefetch(codes + (3 * tile_bytes), 0, 2);
    __builtin_prefetch(codes + tile_bytes);
  }

  std::size_t offset_;
  std::size_t byte_;
};

/// Bytes 0 and 2 of each word, then bytes 1 and 3.
HWY_INLINE std::array<HalfVector, 2> widen(ByteVector bytes) {
  const HalfVector pairs = hn::BitCast(Halves(), bytes);
  return {hn::And(pairs, hn::Set(Halves(), 0xFF)), hn::ShiftRight<8>(pairs)};
}

/// The lower half of each word, then the upper.
HWY_INLINE std::array<WordVector, 2> widen(HalfVector halves) {
  const WordVector pairs = hn::BitCast(Words(), halves);
  return {hn::And(pairs, hn::Set(Words(), 0xFFFF)), hn::ShiftRight<16>(pairs)};
}

}  // namespace cairn::crn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
