#include "crn/kernels/moments.hpp"

#include "crn/kernels/targets.hpp"

#include <algorithm>
#include <vector>

#define HWY_TARGET_INCLUDE "crn/kernels/moments.cpp"
#include <hwy/foreach_target.h>

#include "crn/kernels/tiles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::crn::HWY_NAMESPACE {

// Rows that share the target's X need only n, ΣY and ΣY²; the other three sums follow from those.
struct Run {
  const Activation* activation;
  std::size_t end;
};

// Up to rows_per_pass rows, cut into runs.
struct Pass {
  // NOLINTNEXTLINE(*-member-init): only what is filled is read.
  Pass(std::span<const ActiveRow> rows, std::size_t longest_run) {
    std::size_t length = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Activation& next = *rows[i].activation;
      const Activation& last = *rows[i - length].activation;
      if (i == 0 || length == longest_run || next.x != last.x || next.centre != last.centre) {
        runs[run_count++].activation = &next;
        length = 0;
      }
      runs[run_count - 1].end = i + 1;
      ++length;
      codes[i] = rows[i].codes;
      weights[i] = next.weight;
    }
  }

  std::array<const std::uint8_t*, rows_per_pass> codes;
  std::array<double, rows_per_pass> weights;
  std::array<Run, rows_per_pass> runs;
  std::size_t run_count = 0;
};

// Y² overflows a byte within a few rows. The triangular number T = (Y − m)(Y − m − 1) / 2, with m
// the middle level, stays small, and Y² = 2T + (2m + 1)Y − m(m + 1).
struct Triangles {
  explicit Triangles(int levels) : middle((levels + 1) / 2) {
    int largest = levels;
    for (int y = 1; y <= levels; ++y) {
      const int triangle = (y - middle) * (y - middle - 1) / 2;
      by_level[static_cast<std::size_t>(y)] = static_cast<std::uint8_t>(triangle);
      largest = std::max(largest, triangle);
    }
    longest_run = static_cast<std::size_t>(UINT8_MAX / largest);
  }

  alignas(16) std::array<std::uint8_t, 16> by_level{};
  int middle;
  std::size_t longest_run;
};

HWY_INLINE HalfVector halves_of(int value) {
  return hn::Set(Halves(), static_cast<std::uint16_t>(value));
}

template <class Vector>
struct SixSums {
  Vector n, x, y, xx, yy, xy;
};

template <bool First>
void sum_pass(const Pass& pass, const Triangles& triangles, std::size_t extent,
              Moments<std::int32_t>& out) {
  const ByteVector one = hn::Set(Bytes(), 1);
  const ByteVector triangle_of = hn::LoadDup128(Bytes(), triangles.by_level.data());
  const int m = triangles.middle;
  for (std::size_t index = 0; index < Tile<false>::count(extent); ++index) {
    const Tile<false> tile(index);
    const HalfVector zero = hn::Zero(Halves());
    std::array<SixSums<HalfVector>, 4> sums;
    sums.fill({zero, zero, zero, zero, zero, zero});
    std::size_t row = 0;
    for (const Run& run : std::span(pass.runs.data(), pass.run_count)) {
      std::array<ByteVector, 2> n{hn::Zero(Bytes()), hn::Zero(Bytes())};
      auto y = n;
      auto t = n;
      HWY_UNROLL(2)
      for (; row < run.end; ++row) {
        const auto codes = tile.load(pass.codes[row]);
        HWY_UNROLL(2)
        for (std::size_t parity = 0; parity < 2; ++parity) {
          n[parity] = hn::Add(n[parity], hn::Min(codes[parity], one));
          y[parity] = hn::Add(y[parity], codes[parity]);
          t[parity] = hn::Add(t[parity], hn::TableLookupBytes(triangle_of, codes[parity]));
        }
      }
      const HalfVector x = halves_of(run.activation->x);
      HWY_UNROLL(4)
      for (std::size_t part = 0; part < 4; ++part) {
        const HalfVector run_n = widen(n[part % 2])[part / 2];
        const HalfVector run_y = widen(y[part % 2])[part / 2];
        const HalfVector run_x = hn::Mul(run_n, x);
        auto& sum = sums[part];
        sum = {.n = hn::Add(sum.n, run_n),
               .x = hn::Add(sum.x, run_x),
               .y = hn::Add(sum.y, run_y),
               .xx = hn::Add(sum.xx, hn::Mul(run_x, x)),
               .yy = hn::Add(sum.yy, widen(t[part % 2])[part / 2]),
               .xy = hn::Add(sum.xy, hn::Mul(run_y, x))};
      }
    }
    HWY_UNROLL(4)
    for (std::size_t part = 0; part < 4; ++part) {
      const auto store = [&](HalfVector halves, Moments<std::int32_t>::Sums& into) HWY_ATTR {
        const hn::RebindToSigned<Words> d;
        HWY_UNROLL(2)
        for (std::size_t half = 0; half < 2; ++half) {
          std::int32_t* const lanes = &into[tile.offset(part % 2, (part / 2) + (2 * half))];
          const auto words = hn::BitCast(d, widen(halves)[half]);
          hn::Store(First ? words : hn::Add(words, hn::Load(d, lanes)), d, lanes);
        }
      };
      const auto& sum = sums[part];
      store(sum.n, out.n);
      store(sum.x, out.x);
      store(sum.y, out.y);
      store(sum.xx, out.xx);
      store(hn::Sub(hn::Add(hn::Add(sum.yy, sum.yy), hn::Mul(sum.y, halves_of((2 * m) + 1))),
                    hn::Mul(sum.n, halves_of(m * (m + 1)))),
            out.yy);
      store(sum.xy, out.xy);
    }
  }
}

void sum_rows(std::span<const ActiveRow> rows, int levels, std::size_t extent,
              Moments<std::int32_t>& sums) {
  const Triangles triangles(levels);
  const auto pass_from = [&](std::size_t first) {
    return Pass(rows.subspan(first, std::min(rows_per_pass, rows.size() - first)),
                triangles.longest_run);
  };
  sum_pass<true>(pass_from(0), triangles, extent, sums);
  for (std::size_t first = rows_per_pass; first < rows.size(); first += rows_per_pass) {
    sum_pass<false>(pass_from(first), triangles, extent, sums);
  }
}

using Reals = hn::CappedTag<double, 8>;
using RealVector = hn::Vec<Reals>;

template <bool Wide>
HWY_INLINE RealVector levels_at(const std::uint8_t* codes, Number offset) {
  const hn::Rebind<std::int32_t, Reals> whole;
  const CodePlace place(offset, Wide);
  const auto words =
      hn::Load(whole, reinterpret_cast<const std::int32_t*>(codes + (place.byte / 4 * 4)));
  const auto shift = hn::Set(whole, static_cast<int>((place.byte % 4 * 8) + place.shift));
  return hn::PromoteTo(
      Reals(), hn::And(hn::Shr(words, shift), hn::Set(whole, static_cast<int>(place.mask))));
}

HWY_INLINE void add_lanes(const SixSums<RealVector>& sum, RealVector weight, Number offset,
                          Moments<double>& out) {
  const auto add = [&](RealVector value, Moments<double>::Sums& into) HWY_ATTR {
    hn::Store(hn::Add(value, hn::Load(Reals(), &into[offset])), Reals(), &into[offset]);
  };
  add(sum.n, out.n);
  add(weight, out.weight);
  add(sum.x, out.x);
  add(sum.y, out.y);
  add(sum.xx, out.xx);
  add(sum.yy, out.yy);
  add(sum.xy, out.xy);
}

// Adds a pass to the sums of one vector of offsets.
template <bool Wide>
HWY_INLINE void sum_weighted_lanes(const Pass& pass, Number offset, Moments<double>& out) {
  const Reals d;
  const RealVector zero = hn::Zero(d);
  SixSums<RealVector> sum{zero, zero, zero, zero, zero, zero};
  RealVector total_weight = zero;
  std::size_t row = 0;
  for (const Run& run : std::span(pass.runs.data(), pass.run_count)) {
    RealVector w = zero;
    RealVector wy = zero;
    RealVector wyy = zero;
    for (; row < run.end; ++row) {
      const RealVector y = levels_at<Wide>(pass.codes[row], offset);
      const RealVector weight = hn::Set(d, pass.weights[row]);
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
  add_lanes(sum, total_weight, offset, out);
}

// The same where nearly every row has a centre of its own, so that runs would not pay.
template <bool Wide>
HWY_INLINE void sum_centred_lanes(std::span<const ActiveRow> rows, Number offset,
                                  Moments<double>& out) {
  const Reals d;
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
  add_lanes(sum, sum.n, offset, out);
}

template <bool Wide>
void sum_weighted_pass(std::span<const ActiveRow> rows, std::size_t extent, Moments<double>& sums) {
  const Pass pass(rows, rows_per_pass);
  const bool row_by_row =
      3 * pass.run_count > rows.size() &&
      std::ranges::all_of(rows, [](auto& row) { return row.activation->weight == 1; });
  for (Number offset = 0; offset < extent; offset += static_cast<Number>(hn::Lanes(Reals()))) {
    if (row_by_row) {
      sum_centred_lanes<Wide>(rows, offset, sums);
    } else {
      sum_weighted_lanes<Wide>(pass, offset, sums);
    }
  }
}

void sum_weighted_rows(std::span<const ActiveRow> rows, bool wide, std::size_t extent,
                       Moments<double>& sums) {
  for (auto* sum : {&sums.n, &sums.weight, &sums.x, &sums.y, &sums.xx, &sums.yy, &sums.xy}) {
    std::fill_n(sum->begin(), extent, 0);
  }
  for (std::size_t first = 0; first < rows.size(); first += rows_per_pass) {
    const auto pass = rows.subspan(first, std::min(rows_per_pass, rows.size() - first));
    wide ? sum_weighted_pass<true>(pass, extent, sums)
         : sum_weighted_pass<false>(pass, extent, sums);
  }
}

}  // namespace cairn::crn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::crn {

HWY_EXPORT(sum_rows);
HWY_EXPORT(sum_weighted_rows);

void sum_rows(std::span<const ActiveRow> rows, int levels, std::size_t extent,
              Moments<std::int32_t>& sums) {
  HWY_DYNAMIC_DISPATCH(sum_rows)(rows, levels, extent, sums);
}

void sum_weighted_rows(std::span<const ActiveRow> rows, bool wide, std::size_t extent,
                       Moments<double>& sums) {
  HWY_DYNAMIC_DISPATCH(sum_weighted_rows)(rows, wide, extent, sums);
}

}  // namespace cairn::crn
#endif
