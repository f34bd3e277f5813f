#include "crn/kernels/moments.hpp"

#include "crn/kernels/targets.hpp"

#include <algorithm>

#ifndef CAIRN_CRN_KERNELS_MOMENTS_ONCE
#define CAIRN_CRN_KERNELS_MOMENTS_ONCE
namespace cairn::crn {

// Y² overflows a byte within a few rows. The triangular number T = (Y − m)(Y − m − 1) / 2, with m
// the middle level, stays small, and Y² = 2T + (2m + 1)Y − m(m + 1).
struct Triangles {
  alignas(16) std::array<std::uint8_t, 16> by_level{};
  int middle = 0;
};

}  // namespace cairn::crn
#endif

#define HWY_TARGET_INCLUDE "crn/kernels/moments.cpp"
#include <hwy/foreach_target.h>

#include "crn/kernels/tiles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::crn::HWY_NAMESPACE {

HWY_INLINE HalfVector halves_of(int value) {
  return hn::Set(Halves(), static_cast<std::uint16_t>(value));
}

// The n, ΣY and ΣT of one run, for the even codes of a tile and for the odd.
struct RunSums {
  std::array<ByteVector, 2> n, y, t;
};

HWY_INLINE RunSums sum_run(std::span<const ActiveRow> rows, Tile<false> tile, ByteVector t_of) {
  const std::array zeros{hn::Zero(Bytes()), hn::Zero(Bytes())};
  RunSums run{zeros, zeros, zeros};
  HWY_UNROLL(2)
  for (const ActiveRow& row : rows) {
    const auto codes = tile.load(row.codes);
    HWY_UNROLL(2)
    for (std::size_t parity = 0; parity < 2; ++parity) {
      run.n[parity] = hn::Add(run.n[parity], hn::Min(codes[parity], hn::Set(Bytes(), 1)));
      run.y[parity] = hn::Add(run.y[parity], codes[parity]);
      run.t[parity] = hn::Add(run.t[parity], hn::TableLookupBytes(t_of, codes[parity]));
    }
  }
  return run;
}

// By quarter of a tile. `yy` holds ΣT.
using TileSums = std::array<SixSums<HalfVector>, 4>;

HWY_INLINE TileSums sum_tile(const Pass& pass, Tile<false> tile, ByteVector t_of) {
  const HalfVector zero = hn::Zero(Halves());
  TileSums sums;
  sums.fill({zero, zero, zero, zero, zero, zero});
  std::size_t first = 0;
  for (const auto& [activation, end] : pass.runs()) {
    const auto rows = pass.rows.subspan(first, end - first);
    const RunSums run = sum_run(rows, tile, t_of);
    first = end;
    const HalfVector x = halves_of(activation->x);
    HWY_UNROLL(4)
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
      const HalfVector run_n = widen(run.n[quarter % 2])[quarter / 2];
      const HalfVector run_y = widen(run.y[quarter % 2])[quarter / 2];
      const HalfVector run_x = hn::Mul(run_n, x);
      auto& sum = sums[quarter];
      sum = {.n = hn::Add(sum.n, run_n),
             .x = hn::Add(sum.x, run_x),
             .y = hn::Add(sum.y, run_y),
             .xx = hn::Add(sum.xx, hn::Mul(run_x, x)),
             .yy = hn::Add(sum.yy, widen(run.t[quarter % 2])[quarter / 2]),
             .xy = hn::Add(sum.xy, hn::Mul(run_y, x))};
    }
  }
  return sums;
}

// Adds two sums to what the first pass finds in `packed`, or a later one in the arrays themselves.
HWY_INLINE void store_pair(WordVector low, WordVector high, std::uint32_t* packed,
                           std::int32_t* lows, std::int32_t* highs, bool is_first) {
  const Words d;
  auto* const low_words = reinterpret_cast<std::uint32_t*>(lows);
  auto* const high_words = reinterpret_cast<std::uint32_t*>(highs);
  const auto before = is_first ? widen(hn::BitCast(Halves(), hn::Load(d, packed)))
                               : std::array{hn::Load(d, low_words), hn::Load(d, high_words)};
  if (is_first) hn::Store(hn::Zero(d), d, packed);
  hn::Store(hn::Add(low, before[0]), d, low_words);
  hn::Store(hn::Add(high, before[1]), d, high_words);
}

HWY_INLINE void store_tile(const TileSums& sums, Tile<false> tile, int m, PackedSums listed,
                           Moments<std::int32_t>& out, bool is_first) {
  HWY_UNROLL(4)
  for (std::size_t quarter = 0; quarter < 4; ++quarter) {
    const auto& [n, x, y, xx, t, xy] = sums[quarter];
    const HalfVector yy = hn::Sub(hn::Add(hn::Add(t, t), hn::Mul(y, halves_of((2 * m) + 1))),
                                  hn::Mul(n, halves_of(m * (m + 1))));
    HWY_UNROLL(2)
    for (std::size_t half = 0; half < 2; ++half) {
      const std::size_t at = tile.offset(quarter % 2, (quarter / 2) + (2 * half));
      store_pair(widen(n)[half], widen(x)[half], listed.n_x + at, &out.n[at], &out.x[at], is_first);
      store_pair(widen(y)[half], widen(xx)[half], listed.y_xx + at, &out.y[at], &out.xx[at],
                 is_first);
      store_pair(widen(yy)[half], widen(xy)[half], listed.yy_xy + at, &out.yy[at], &out.xy[at],
                 is_first);
    }
  }
}

void sum_rows(std::span<const Pass> passes, const Triangles& triangles, Range part,
              PackedSums listed, Moments<std::int32_t>& out) {
  const ByteVector t_of = hn::LoadDup128(Bytes(), triangles.by_level.data());
  for (const Pass& pass : passes) {
    for (std::size_t index = 0; index < Tile<false>::count(part); ++index) {
      const Tile<false> tile(part, index);
      const TileSums sums = sum_tile(pass, tile, t_of);
      if (&pass == passes.data()) {
        store_tile(sums, tile, triangles.middle, listed, out, true);
      } else {
        store_tile(sums, tile, triangles.middle, listed, out, false);
      }
    }
  }
}

}  // namespace cairn::crn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::crn {

HWY_EXPORT(sum_rows);

namespace {

const Triangles& triangles_of(int levels) {
  static constexpr auto all = [] {
    std::array<Triangles, 16> made;
    for (int top = 0; Triangles & triangles : made) {
      const int m = triangles.middle = (top + 1) / 2;
      for (int y = 1; y <= top; ++y) {
        triangles.by_level[static_cast<std::size_t>(y)] =
            static_cast<std::uint8_t>((y - m) * (y - m - 1) / 2);
      }
      ++top;
    }
    return made;
  }();
  return all[static_cast<std::size_t>(levels)];
}

}  // namespace

// NOLINTNEXTLINE(*-member-init): only what is filled is read.
Pass::Pass(std::span<const ActiveRow> of, std::size_t longest_run) : rows(of) {
  for (std::size_t first = 0, end = 0; first < rows.size(); first = end) {
    const Activation& shared = *rows[first].activation;
    const std::size_t most = std::min(rows.size(), first + longest_run);
    const auto joins = [&](const Activation& next) {
      return next.x == shared.x && next.centre == shared.centre;
    };
    for (end = first + 1; end < most && joins(*rows[end].activation);) ++end;
    runs_[run_count_++] = {&shared, end};
  }
}

std::size_t longest_exact_run(int levels) {
  const auto& triangles = triangles_of(levels).by_level;
  return static_cast<std::size_t>(UINT8_MAX / std::max<int>(levels, std::ranges::max(triangles)));
}

void sum_rows(std::span<const Pass> passes, int levels, Range part, PackedSums listed,
              Moments<std::int32_t>& sums) {
  HWY_DYNAMIC_DISPATCH(sum_rows)(passes, triangles_of(levels), part, listed, sums);
}

}  // namespace cairn::crn
#endif
