// How the six-sum kernels group rows. Highway includes this once for each target.

#if defined(CAIRN_CRN_KERNELS_RUNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_CRN_KERNELS_RUNS_INL
#undef CAIRN_CRN_KERNELS_RUNS_INL
#else
#define CAIRN_CRN_KERNELS_RUNS_INL
#endif

#include "crn/kernels/moments.hpp"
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

template <class Vector>
struct SixSums {
  Vector n, x, y, xx, yy, xy;
};

}  // namespace cairn::crn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
