#include "crn/kernels/moments.hpp"

#include "crn/kernels/targets.hpp"

#include <algorithm>

#define HWY_TARGET_INCLUDE "crn/kernels/weighted_moments.cpp"
#include <hwy/foreach_target.h>

#include "crn/kernels/tiles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::crn::HWY_NAMESPACE {

using Doubles = hn::CappedTag<double, 8>;
using RealVector = hn::Vec<Doubles>;

template <bool Wide>
HWY_INLINE RealVector levels_at(const std::uint8_t* codes, Number offset) {
  const hn::Rebind<std::int32_t, Doubles> whole;
  const CodePlace place(offset, Wide);
  const auto words =
      hn::Load(whole, reinterpret_cast<const std::int32_t*>(codes + (place.byte / 4 * 4)));
  const auto shift = hn::Set(whole, static_cast<int>((place.byte % 4 * 8) + place.shift));
  return hn::PromoteTo(
      Doubles(), hn::And(hn::Shr(words, shift), hn::Set(whole, static_cast<int>(place.mask))));
}

HWY_INLINE void add_lanes(const SixSums<RealVector>& sum, RealVector weight, Number offset,
                          Moments<double>& out) {
  const auto add = [&](RealVector value, Moments<double>::Sums& into) HWY_ATTR {
    hn::Store(hn::Add(value, hn::Load(Doubles(), &into[offset])), Doubles(), &into[offset]);
  };
  add(sum.n, out.n);
  add(weight, out.weight);
  add(sum.x, out.x);
  add(sum.y, out.y);
  add(sum.xx, out.xx);
  add(sum.yy, out.yy);
  add(sum.xy, out.xy);
}

// Adds a pass to the sums of one vector of offsets, which are kept at `place`.
template <bool Wide>
HWY_INLINE void sum_weighted_lanes(const Pass& pass, Number offset, Number place,
                                   Moments<double>& out) {
  const Doubles d;
  const RealVector zero = hn::Zero(d);
  SixSums<RealVector> sum{zero, zero, zero, zero, zero, zero};
  RealVector total_weight = zero;
  std::size_t row = 0;
  for (const Pass::Run& run : pass.runs()) {
    RealVector w = zero;
    RealVector wy = zero;
    RealVector wyy = zero;
    for (; row < run.end; ++row) {
      const RealVector y = levels_at<Wide>(pass.rows[row].codes, offset);
      const RealVector weight = hn::Set(d, pass.rows[row].activation->weight);
      const RealVector present = hn::Min(y, hn::Set(d, 1));
      const RealVector weighted_y = hn::Mul(weight, y);
      sum.n = hn::Add(sum.n, present);
      w = hn::MulAdd(weight, present, w);
      wy = hn::Add(wy, weighted_y);
      wyy = hn::MulAdd(weighted_y, y, wyy);
    }
    const RealVector centre = hn::Set(d, run.activation->centre);
    const RealVector x = hn::Set(d, run.activation->x - run.activation->centre);
    const RealVector centred_y = hn::NegMulAdd(centre, w, wy);
    const RealVector wx = hn::Mul(w, x);
    total_weight = hn::Add(total_weight, w);
    sum.x = hn::Add(sum.x, wx);
    sum.y = hn::Add(sum.y, centred_y);
    sum.xx = hn::MulAdd(wx, x, sum.xx);
    sum.yy = hn::Add(sum.yy, hn::NegMulAdd(centre, hn::Add(wy, centred_y), wyy));
    sum.xy = hn::MulAdd(centred_y, x, sum.xy);
  }
  add_lanes(sum, total_weight, place, out);
}

// The same where nearly every row has a centre of its own, so that runs would not pay.
template <bool Wide>
HWY_INLINE void sum_centred_lanes(std::span<const ActiveRow> rows, Number offset, Number place,
                                  Moments<double>& out) {
  const Doubles d;
  const RealVector zero = hn::Zero(d);
  SixSums<RealVector> sum{zero, zero, zero, zero, zero, zero};
  for (const ActiveRow& row : rows) {
    const RealVector level = levels_at<Wide>(row.codes, offset);
    const RealVector present = hn::Min(level, hn::Set(d, 1));
    const RealVector x = hn::Set(d, row.activation->x - row.activation->centre);
    const RealVector y = hn::NegMulAdd(hn::Set(d, row.activation->centre), present, level);
    const RealVector present_x = hn::Mul(present, x);
    sum = {hn::Add(sum.n, present),          hn::Add(sum.x, present_x), hn::Add(sum.y, y),
           hn::MulAdd(present_x, x, sum.xx), hn::MulAdd(y, y, sum.yy),  hn::MulAdd(x, y, sum.xy)};
  }
  add_lanes(sum, sum.n, place, out);
}

template <bool Wide>
void sum_weighted_pass(const Pass& pass, Range part, Moments<double>& sums) {
  const bool row_by_row =
      3 * pass.runs().size() > pass.rows.size() &&
      std::ranges::all_of(pass.rows, [](auto& row) { return row.activation->weight == 1; });
  for (Number place = 0; place < part.size(); place += static_cast<Number>(hn::Lanes(Doubles()))) {
    const auto offset = static_cast<Number>(part.first + place);
    if (row_by_row) {
      sum_centred_lanes<Wide>(pass.rows, offset, place, sums);
    } else {
      sum_weighted_lanes<Wide>(pass, offset, place, sums);
    }
  }
}

void clear(Moments<double>& sums, std::size_t extent) {
  for (auto* sum : {&sums.n, &sums.weight, &sums.x, &sums.y, &sums.xx, &sums.yy, &sums.xy}) {
    std::fill_n(sum->begin(), extent, 0);
  }
}

// A run's n, and its Σw, ΣwY and ΣwY² in units. They start at −2³¹, since only signed words
// convert.
struct FixedSums {
  WordVector n, w, wy, wyy;
};

HWY_INLINE void add_fixed(const FixedSums& run, double x_level, double unit, std::size_t first,
                          Moments<double>& out) {
  const Doubles d;
  const hn::RebindToSigned<Words> signed_words;
  alignas(cache_line) std::array<std::array<std::int32_t, 16>, 4> words;  // NOLINT(*-member-init)
  hn::Store(hn::BitCast(signed_words, run.n), signed_words, words[0].data());
  hn::Store(hn::BitCast(signed_words, run.w), signed_words, words[1].data());
  hn::Store(hn::BitCast(signed_words, run.wy), signed_words, words[2].data());
  hn::Store(hn::BitCast(signed_words, run.wyy), signed_words, words[3].data());
  for (std::size_t lane = 0; lane < hn::Lanes(Words()); lane += hn::Lanes(d)) {
    const auto real = [&](std::size_t sum) HWY_ATTR {
      return hn::PromoteTo(d, hn::Load(hn::Rebind<std::int32_t, Doubles>(), &words[sum][lane]));
    };
    const auto weighted = [&](std::size_t sum) HWY_ATTR {
      return hn::MulAdd(real(sum), hn::Set(d, unit), hn::Set(d, unit * 0x1p31));
    };
    const RealVector x = hn::Set(d, x_level);
    const RealVector w = weighted(1);
    const RealVector wy = weighted(2);
    const RealVector wx = hn::Mul(w, x);
    add_lanes({real(0), wx, wy, hn::Mul(wx, x), weighted(3), hn::Mul(wy, x)}, w,
              static_cast<Number>(first + lane), out);
  }
}

HWY_INLINE void sum_fixed_tile(const Pass& pass, const std::uint32_t* units, double unit,
                               Tile<false> tile, std::size_t parity, Moments<double>& out) {
  const Words d;
  const auto byte_of = [&](ByteVector bytes, std::size_t byte) HWY_ATTR {
    const WordVector word = hn::BitCast(d, bytes);
    if (byte == 3) return hn::ShiftRight<24>(word);
    return hn::And(byte == 0   ? word
                   : byte == 1 ? hn::ShiftRight<8>(word)
                               : hn::ShiftRight<16>(word),
                   hn::Set(d, 0xFF));
  };
  std::size_t row = 0;
  for (const Pass::Run& run : pass.runs()) {
    const WordVector start = hn::Set(d, 1U << 31U);
    const FixedSums empty{start, start, start, start};
    std::array sums{empty, empty, empty, empty};
    ByteVector n = hn::Zero(Bytes());
    for (; row < run.end; ++row) {
      const ByteVector codes = tile.load(pass.rows[row].codes)[parity];
      const WordVector weight = hn::Set(d, units[row]);
      n = hn::Add(n, hn::Min(codes, hn::Set(Bytes(), 1)));
      HWY_UNROLL(4)
      for (std::size_t byte = 0; byte < 4; ++byte) {
        const WordVector y = byte_of(codes, byte);
        const WordVector wy = hn::Mul(weight, y);
        sums[byte].w = hn::Add(sums[byte].w, hn::Min(wy, weight));
        sums[byte].wy = hn::Add(sums[byte].wy, wy);
        sums[byte].wyy = hn::Add(sums[byte].wyy, hn::Mul(wy, y));
      }
    }
    HWY_UNROLL(4)
    for (std::size_t byte = 0; byte < 4; ++byte) {
      sums[byte].n = byte_of(n, byte);
      add_fixed(sums[byte], run.activation->x, unit, tile.offset(parity, byte), out);
    }
  }
}

void sum_fixed_rows(std::span<const Pass> passes, double unit, Range part, Moments<double>& sums) {
  clear(sums, part.size());
  const double per_unit = 1 / unit;  // A power of two.
  for (const Pass& pass : passes) {
    std::array<std::uint32_t, rows_per_pass> units;  // NOLINT(*-member-init)
    std::ranges::transform(pass.rows, units.begin(), [&](const ActiveRow& row) {
      return static_cast<std::uint32_t>(row.activation->weight * per_unit);
    });
    for (std::size_t index = 0; index < Tile<false>::count(part); ++index) {
      sum_fixed_tile(pass, units.data(), unit, {part, index}, 0, sums);
      sum_fixed_tile(pass, units.data(), unit, {part, index}, 1, sums);
    }
  }
}

void sum_weighted_rows(std::span<const Pass> passes, bool wide, Range part, Moments<double>& sums) {
  clear(sums, part.size());
  for (const Pass& pass : passes) {
    wide ? sum_weighted_pass<true>(pass, part, sums) : sum_weighted_pass<false>(pass, part, sums);
  }
}

}  // namespace cairn::crn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::crn {

HWY_EXPORT(sum_weighted_rows);
HWY_EXPORT(sum_fixed_rows);

std::size_t longest_fixed_run(int levels, double heaviest_units) {
  return static_cast<std::size_t>(std::min(255.0, UINT32_MAX / (heaviest_units * levels * levels)));
}

void sum_fixed_rows(std::span<const Pass> passes, double unit, Range part, Moments<double>& sums) {
  HWY_DYNAMIC_DISPATCH(sum_fixed_rows)(passes, unit, part, sums);
}

void sum_weighted_rows(std::span<const Pass> passes, bool wide, Range part, Moments<double>& sums) {
  HWY_DYNAMIC_DISPATCH(sum_weighted_rows)(passes, wide, part, sums);
}

}  // namespace cairn::crn
#endif
