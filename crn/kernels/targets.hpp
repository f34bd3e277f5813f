#pragma once

// Which instruction sets every kernel is compiled for. Include before any Highway header.

// Highway otherwise falls back to one lane on g++ 12, and byte shuffles need sixteen. The tests run
// the emulated target against the flat scan like any other.
#define HWY_BROKEN_EMU128 0  // NOLINT(*-macro-*)
// The kernels keep vectors in arrays, which vectors of unknown size do not allow.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
