#include "crn/kernels/moments.hpp"

#include "crn/kernels/targets.hpp"

#include <algorithm>
#include <vector>

#define HWY_TARGET_INCLUDE "crn/kernels/moments.cpp"
#include <hwy/foreach_target.h>

#include "crn/kernels/runs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::crn::HWY_NAMESPACE {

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

}  // namespace cairn::crn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::crn {

HWY_EXPORT(sum_rows);

void sum_rows(std::span<const ActiveRow> rows, int levels, std::size_t extent,
              Moments<std::int32_t>& sums) {
  HWY_DYNAMIC_DISPATCH(sum_rows)(rows, levels, extent, sums);
}

}  // namespace cairn::crn
#endif
