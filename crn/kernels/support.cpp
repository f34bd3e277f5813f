#include "crn/kernels/support.hpp"

#include "crn/kernels/finish.hpp"
#include "crn/kernels/targets.hpp"

#include <algorithm>

#define HWY_TARGET_INCLUDE "crn/kernels/support.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::crn::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void score_support(const std::uint32_t* sums, Tallies tallies, const SupportFormula& formula,
                   std::span<float> scores) {
  const hn::CappedTag<float, 16> d;
  const hn::RebindToSigned<decltype(d)> whole;
  const auto all = [&](double value) HWY_ATTR { return hn::Set(d, static_cast<float>(value)); };
  const auto unit = all(formula.unit);
  const auto chance = all(formula.chance);
  const auto power = all(-formula.novelty);
  const auto hedge = all(formula.hedge);
  // Preference is linear in the level, so its total follows from a tally.
  const double at_zero = formula.preference.of(0);
  const auto per_rater = all(at_zero);
  const auto per_level = all(formula.preference.of(1) - at_zero);
  const auto per_liking = all(formula.hedge * formula.chance * 1.4);
  std::ranges::copy(std::span(tallies.sums, scores.size()), scores.begin());

  // An import numbers items by popularity, so in the long tail the counts repeat.
  auto lifted = all(-1);
  auto lift = all(0);
  for (std::size_t i = 0; i < scores.size(); i += hn::Lanes(d)) {
    const auto raters = hn::ConvertTo(d, hn::Load(whole, &tallies.counts[i]));
    const auto expected = hn::Mul(raters, chance);
    const auto liking = hn::MulAdd(hn::Load(d, &scores[i]), per_level, hn::Mul(raters, per_rater));
    auto weighed = hn::Mul(hn::Min(liking, hn::Mul(raters, all(0.6))), per_liking);
    const auto sum = hn::Load(whole, reinterpret_cast<const std::int32_t*>(sums + i));
    if (!hn::AllTrue(whole, hn::Eq(sum, hn::Zero(whole)))) {
      if (!hn::AllTrue(d, hn::Eq(raters, lifted))) {
        lift = hn::Exp(d, hn::Mul(power, hn::Log(d, hn::Add(expected, all(1)))));
        lifted = raters;
      }
      weighed = hn::MulAdd(hn::Mul(hn::Mul(hn::ConvertTo(d, sum), unit), lift), expected, weighed);
    }
    const auto score = hn::Div(weighed, hn::Add(expected, hedge));
    hn::Store(hn::IfThenElse(hn::Gt(weighed, hn::Zero(d)), score, all(excluded)), d, &scores[i]);
  }
}

}  // namespace cairn::crn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::crn {

HWY_EXPORT(score_support);

void score_support(const std::uint32_t* sums, Tallies tallies, const SupportFormula& formula,
                   std::span<float> scores) {
  HWY_DYNAMIC_DISPATCH(score_support)(sums, tallies, formula, scores);
}

}  // namespace cairn::crn
#endif
