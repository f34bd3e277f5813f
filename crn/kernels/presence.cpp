#include "crn/kernels/presence.hpp"

#include "crn/kernels/targets.hpp"

#define HWY_TARGET_INCLUDE "crn/kernels/presence.cpp"
#include <hwy/foreach_target.h>

#include "crn/kernels/tiles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::crn::HWY_NAMESPACE {

using Shorts = hn::RebindToSigned<Halves>;
using Ints = hn::RebindToSigned<Words>;

// Rows lie anywhere in memory, so the four that are `next` are asked for while these are packed.
template <bool Wide>
HWY_INLINE void pack_four(const std::array<const std::uint8_t*, peers_per_nibble>& rows,
                          const std::array<const std::uint8_t*, peers_per_nibble>& next,
                          std::size_t columns, std::uint8_t* packed) {
  const Bytes d;
  for (std::size_t byte = 0; byte < columns / 2; byte += hn::Lanes(d)) {
    const std::size_t from = Wide ? byte + (byte / 64 * 64) : byte;
    ByteVector bits = hn::Zero(d);
    HWY_UNROLL(4)
    for (std::size_t peer = 0; peer < peers_per_nibble; ++peer) {
      __builtin_prefetch(next[peer] + from);
      const ByteVector first = hn::Load(d, rows[peer] + from);
      const ByteVector even = Wide ? first : hn::And(first, hn::Set(d, 0x0F));
      const ByteVector odd =
          Wide ? hn::Load(d, rows[peer] + from + 64) : hn::And(first, hn::Set(d, 0xF0));
      const ByteVector odd_bit =
          Wide
              ? hn::BitCast(d, hn::ShiftLeft<4>(hn::BitCast(Halves(), hn::Min(odd, hn::Set(d, 1)))))
              : hn::Min(odd, hn::Set(d, 0x10));
      // Each peer doubles what is there, so the first one ends in the top bit.
      bits = hn::Or(hn::Add(bits, bits), hn::Or(hn::Min(even, hn::Set(d, 1)), odd_bit));
    }
    hn::Store(bits, d, packed + byte);
  }
}

void pack_presence(std::span<const TermTables::Row> rows, bool wide, std::size_t columns,
                   std::uint8_t* packed, std::size_t stride) {
  alignas(cache_line) static constexpr std::array<std::uint8_t, block_size> no_ratings{};
  const auto four_from = [&](std::size_t first) {
    std::array<const std::uint8_t*, peers_per_nibble> four{};
    for (std::size_t peer = 0; peer < four.size(); ++peer) {
      four[four.size() - 1 - peer] =
          first + peer < rows.size() ? rows[first + peer].codes : no_ratings.data();
    }
    return four;
  };
  for (std::size_t first = 0; first < rows.size(); first += peers_per_nibble, packed += stride) {
    const auto these = four_from(first);
    const auto next = four_from(first + peers_per_nibble);
    wide ? pack_four<true>(these, next, columns, packed)
         : pack_four<false>(these, next, columns, packed);
  }
}

// A 16-bit lane of codes holds four nibbles. This lays the values out as four vectors for each
// vector of codes, the nth of which has each value in the lane whose nth nibble is its column.
void interleave(std::span<const std::int32_t> values, std::int16_t* out) {
  const Ints d;
  const Range block{0, values.size()};
  for (std::size_t index = 0; index < Tile<false>::count(block); ++index) {
    const std::int32_t* const first = &values[Tile<false>(block, index).offset(0, 0)];
    for (std::size_t nibble = 0; nibble < 4; ++nibble, out += hn::Lanes(Shorts())) {
      const auto low = hn::And(hn::Load(d, first + (16 * nibble)), hn::Set(d, 0xFFFF));
      const auto high = hn::ShiftLeft<16>(hn::Load(d, first + (16 * (nibble + 4))));
      hn::Store(hn::BitCast(Shorts(), hn::Or(low, high)), Shorts(), out);
    }
  }
}

// A peer's bit is left where it is in the nibble, so its total comes out times that bit.
HWY_INLINE void sum_row(const std::uint8_t* row, std::size_t vectors, const std::int16_t* values,
                        std::int32_t* totals) {
  const Ints d;
  std::array<hn::Vec<Ints>, peers_per_nibble> sums;
  std::array<hn::Vec<Ints>, peers_per_nibble> more;  // Some targets sum into two vectors.
  sums.fill(hn::Zero(d));
  more.fill(hn::Zero(d));
  for (std::size_t vector = 0; vector < vectors; ++vector, row += hn::Lanes(Bytes())) {
    auto codes = hn::BitCast(Shorts(), hn::Load(Bytes(), row));
    HWY_UNROLL(4)
    for (std::size_t nibble = 0; nibble < 4; ++nibble, values += hn::Lanes(Shorts())) {
      const auto value = hn::Load(Shorts(), values);
      HWY_UNROLL(4)
      for (std::size_t peer = 0; peer < peers_per_nibble; ++peer) {
        const auto bit = hn::And(codes, hn::Set(Shorts(), static_cast<std::int16_t>(1U << peer)));
        sums[peer] = hn::ReorderWidenMulAccumulate(d, bit, value, sums[peer], more[peer]);
      }
      codes = hn::ShiftRight<4>(codes);
    }
  }
  HWY_UNROLL(4)
  for (std::size_t peer = 0; peer < peers_per_nibble; ++peer) {
    totals[peer] = hn::GetLane(hn::SumOfLanes(d, hn::Add(sums[peer], more[peer]))) >> peer;
  }
}

void sum_present(const std::uint8_t* packed, std::size_t rows, std::size_t stride,
                 std::span<const std::int32_t> values, std::int32_t* totals) {
  alignas(cache_line) std::array<std::int16_t, block_size> interleaved;  // NOLINT(*-member-init)
  interleave(values, interleaved.data());
  for (std::size_t row = 0; row < rows; ++row) {
    sum_row(packed + (row * stride), Tile<false>::count({0, values.size()}), interleaved.data(),
            totals + (row * peers_per_nibble));
  }
}

}  // namespace cairn::crn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::crn {

HWY_EXPORT(pack_presence);
HWY_EXPORT(sum_present);

void pack_presence(std::span<const TermTables::Row> rows, bool wide, std::size_t columns,
                   std::uint8_t* packed, std::size_t stride) {
  HWY_DYNAMIC_DISPATCH(pack_presence)(rows, wide, columns, packed, stride);
}

void sum_present(const std::uint8_t* packed, std::size_t rows, std::size_t stride,
                 std::span<const std::int32_t> values, std::int32_t* totals) {
  HWY_DYNAMIC_DISPATCH(sum_present)(packed, rows, stride, values, totals);
}

}  // namespace cairn::crn
#endif
