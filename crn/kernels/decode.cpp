#include "crn/kernels/decode.hpp"

#include "crn/kernels/targets.hpp"

#define HWY_TARGET_INCLUDE "crn/kernels/decode.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::crn::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void decode_row(const Arcs::Row& row, bool wide, Number* numbers, Level* levels) {
  const hn::CappedTag<std::uint32_t, 16> d;
  const hn::RebindToSigned<decltype(d)> signed_d;
  const hn::Rebind<std::uint8_t, decltype(d)> bytes;
  const auto* const words = reinterpret_cast<const std::uint32_t*>(row.codes->bytes());
  const auto mask = hn::Set(d, CodePlace(0, wide).mask);
  const auto step = hn::Set(d, static_cast<std::uint32_t>(hn::Lanes(d)));
  const auto first = hn::Set(d, row.block * block_size);
  const std::size_t count = row.count;

  // An offset and its level share a lane, so that one compress serves both.
  std::array<std::uint32_t, block_size + decode_slack> packed;  // NOLINT(*-member-init)
  auto offsets = hn::Iota(d, 0);
  std::size_t written = 0;
  for (Number group = 0; written < count; group += group_size) {
    const std::uint32_t* const group_words = words + (CodePlace(group, wide).byte / 4);
    HWY_UNROLL(8)
    for (Number offset = 0; offset < group_size; offset += static_cast<Number>(hn::Lanes(d))) {
      const CodePlace place(offset, wide);
      const auto shift = static_cast<int>((place.byte % 4 * 8) + place.shift);
      const auto codes =
          hn::And(hn::ShiftRightSame(hn::Load(d, group_words + (place.byte / 4)), shift), mask);
      const auto present = hn::Ne(codes, hn::Zero(d));
      hn::StoreU(hn::Compress(hn::Or(hn::ShiftLeft<8>(offsets), codes), present), d,
                 &packed[written]);
      written += hn::CountTrue(d, present);
      offsets = hn::Add(offsets, step);
    }
  }
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto arcs = hn::LoadU(d, &packed[i]);
    hn::StoreU(hn::Add(hn::ShiftRight<8>(arcs), first), d, numbers + i);
    hn::StoreU(hn::DemoteTo(bytes, hn::BitCast(signed_d, hn::And(arcs, hn::Set(d, 0xFF)))), bytes,
               levels + i);
  }
}

}  // namespace cairn::crn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::crn {

HWY_EXPORT(decode_row);

void decode_row(const Arcs::Row& row, bool wide, Number* numbers, Level* levels) {
  HWY_DYNAMIC_DISPATCH(decode_row)(row, wide, numbers, levels);
}

}  // namespace cairn::crn
#endif
