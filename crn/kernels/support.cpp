#include "crn/kernels/support.hpp"

#include "crn/kernels/finish.hpp"
#include "crn/kernels/targets.hpp"

#include <array>

#define HWY_TARGET_INCLUDE "crn/kernels/support.cpp"
#include <hwy/foreach_target.h>

#include "crn/kernels/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::crn::HWY_NAMESPACE {

using Floats = hn::CappedTag<float, 16>;
using Ints = hn::RebindToSigned<Floats>;
using FloatVector = hn::Vec<Floats>;

HWY_INLINE FloatVector load_as_floats(const std::int32_t* values) {
  return hn::ConvertTo(Floats(), hn::Load(Ints(), values));
}

// Right to a few parts in a million, in a third of the instructions of Highway's Log and Exp. The
// value is positive, and results below 2⁻⁴⁰ are raised to that.
HWY_INLINE FloatVector power_of(FloatVector value, float power) {
  const Floats d;
  const Ints ints;
  const auto polynomial = [&](FloatVector x, const auto& coefficients) HWY_ATTR {
    FloatVector sum = hn::Set(d, coefficients[0]);
    HWY_UNROLL(8)
    for (std::size_t i = 1; i < coefficients.size(); ++i) {
      sum = hn::MulAdd(sum, x, hn::Set(d, coefficients[i]));
    }
    return sum;
  };
  // Least-squares fits of log₂(1 + x) for x from 0 to 1, and of 2ˣ for x from −½ to ½.
  // Unless they are static, g++ 12's address sanitizer reports a use after their scope.
  static constexpr std::array<float, 7> log2_of_fraction{
      -0.02579071F, 0.12146853F, -0.27733723F, 0.45715613F, -0.71803320F, 1.44253476F, 0};
  static constexpr std::array<float, 5> exp2_of_fraction{0.00967218F, 0.05592212F, 0.24022228F,
                                                         0.69312102F, 1};

  const auto bits = hn::Sub(hn::BitCast(ints, value), hn::BitCast(ints, hn::Set(d, 1)));
  const auto fraction = hn::ConvertTo(d, hn::And(bits, hn::Set(ints, (1 << 23) - 1)));
  const auto logarithm =
      hn::Add(hn::ConvertTo(d, hn::ShiftRight<23>(bits)),
              polynomial(hn::Mul(fraction, hn::Set(d, 0x1p-23F)), log2_of_fraction));
  const auto exponent = hn::Max(hn::Mul(logarithm, hn::Set(d, power)), hn::Set(d, -40));
  const auto whole = hn::NearestInt(exponent);
  const auto rest = polynomial(hn::Sub(exponent, hn::ConvertTo(d, whole)), exp2_of_fraction);
  return hn::BitCast(d, hn::Add(hn::BitCast(ints, rest), hn::ShiftLeft<23>(whole)));
}

void raise_to(float power, std::span<float> values) {
  const Floats d;
  for (std::size_t i = 0; i < values.size(); i += hn::Lanes(d)) {
    const FloatVector value = hn::Max(hn::Load(d, &values[i]), hn::Set(d, 1e-30F));
    hn::Store(power_of(value, power), d, &values[i]);
  }
}

void rarity_weights(std::span<const std::int32_t> counts, float rarity, float* weights) {
  for (std::size_t i = 0; i < counts.size(); i += hn::Lanes(Floats())) {
    const FloatVector padded_count = hn::Add(load_as_floats(&counts[i]), hn::Set(Floats(), 2));
    hn::Store(power_of(padded_count, -rarity), Floats(), weights + i);
  }
}

WeightedColumns weigh_columns(std::span<std::int32_t> sums, const float* weights,
                              std::int32_t* weighted) {
  const Floats d;
  const auto exact = [&](std::size_t i) HWY_ATTR {
    return hn::Mul(load_as_floats(&sums[i]), hn::Load(d, weights + i));
  };
  FloatVector largest = hn::Set(d, 1e-9F);
  for (std::size_t i = 0; i < sums.size(); i += hn::Lanes(d)) {
    largest = hn::Max(largest, hn::Abs(exact(i)));
  }
  const float unit = hn::GetLane(hn::MaxOfLanes(d, largest)) / INT16_MAX;

  // Every product is a whole number, and their sum is exact in a double for any usual store.
  const hn::Half<Ints> half;
  const hn::Rebind<double, decltype(half)> doubles;
  std::array products{hn::Zero(doubles), hn::Zero(doubles)};
  for (std::size_t i = 0; i < sums.size(); i += hn::Lanes(d)) {
    const auto sum = hn::Load(Ints(), &sums[i]);
    const auto rounded = hn::NearestInt(hn::Mul(exact(i), hn::Set(d, 1 / unit)));
    hn::Store(rounded, Ints(), weighted + i);
    hn::Store(hn::Zero(Ints()), Ints(), &sums[i]);
    products[0] = hn::MulAdd(hn::PromoteTo(doubles, hn::LowerHalf(half, sum)),
                             hn::PromoteTo(doubles, hn::LowerHalf(half, rounded)), products[0]);
    products[1] = hn::MulAdd(hn::PromoteTo(doubles, hn::UpperHalf(half, sum)),
                             hn::PromoteTo(doubles, hn::UpperHalf(half, rounded)), products[1]);
  }
  return {unit, unit * hn::GetLane(hn::SumOfLanes(doubles, hn::Add(products[0], products[1])))};
}

void score_support(const std::int32_t* support, const std::int32_t* counts,
                   const SupportFormula& formula, std::span<double> scores) {
  const Floats d;
  const auto [unit, count_offset, novelty] = formula;
  for (std::size_t i = 0; i < scores.size(); i += hn::Lanes(d)) {
    const FloatVector sum = load_as_floats(support + i);
    const FloatVector score =
        hn::Mul(hn::Mul(sum, hn::Set(d, unit)),
                power_of(hn::Add(load_as_floats(counts + i), hn::Set(d, count_offset)), -novelty));
    const FloatVector none = hn::Set(d, static_cast<float>(excluded));
    store_as_doubles(d, hn::IfThenElse(hn::Gt(sum, hn::Zero(d)), score, none), &scores[i]);
  }
}

}  // namespace cairn::crn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::crn {

HWY_EXPORT(raise_to);
HWY_EXPORT(rarity_weights);
HWY_EXPORT(weigh_columns);
HWY_EXPORT(score_support);

void raise_to(float power, std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(raise_to)(power, values);
}

void rarity_weights(std::span<const std::int32_t> counts, float rarity, Buffer<float>& weights) {
  weights.resize(counts.size());
  HWY_DYNAMIC_DISPATCH(rarity_weights)(counts, rarity, weights.data());
}

WeightedColumns weigh_columns(std::span<std::int32_t> sums, const float* weights,
                              std::int32_t* weighted) {
  return HWY_DYNAMIC_DISPATCH(weigh_columns)(sums, weights, weighted);
}

void score_support(const std::int32_t* support, const std::int32_t* counts,
                   const SupportFormula& formula, std::span<double> scores) {
  HWY_DYNAMIC_DISPATCH(score_support)(support, counts, formula, scores);
}

}  // namespace cairn::crn
#endif
