// Steps on vectors of floats that several kernels share. Highway includes this once for each
// target.

#if defined(CAIRN_CRN_KERNELS_FLOATS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_CRN_KERNELS_FLOATS_INL
#undef CAIRN_CRN_KERNELS_FLOATS_INL
#else
#define CAIRN_CRN_KERNELS_FLOATS_INL
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::crn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Floats>
HWY_INLINE void store_as_doubles(Floats d, hn::Vec<Floats> values, double* out) {
  const hn::Half<decltype(d)> half;
  const hn::Rebind<double, decltype(half)> doubles;
  hn::Store(hn::PromoteTo(doubles, hn::LowerHalf(half, values)), doubles, out);
  hn::Store(hn::PromoteTo(doubles, hn::UpperHalf(half, values)), doubles, out + hn::Lanes(doubles));
}

}  // namespace cairn::crn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
