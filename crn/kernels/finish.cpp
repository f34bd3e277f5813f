#include "crn/kernels/finish.hpp"

#include "crn/kernels/targets.hpp"

#include <type_traits>

#define HWY_TARGET_INCLUDE "crn/kernels/finish.cpp"
#include <hwy/foreach_target.h>

#include "crn/kernels/floats-inl.hpp"

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::crn::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, 8>;
using Int32s = hn::Rebind<std::int32_t, Doubles>;
using Real = hn::Vec<Doubles>;

HWY_INLINE Real real(double value) { return hn::Set(Doubles(), value); }
HWY_INLINE Real real(std::int64_t value) { return real(static_cast<double>(value)); }
HWY_INLINE Real load(const double* lanes) { return hn::Load(Doubles(), lanes); }
HWY_INLINE Real load(const std::int32_t* lanes) {
  return hn::PromoteTo(Doubles(), hn::Load(Int32s(), lanes));
}

struct Sums {
  Real w, x, y, xx, yy, xy;
};

// A whole profile's count, ΣY and ΣY².
struct Whole {
  Real count, sum, squares, bias;
};

// A centre is the fraction sum / count. Multiplying through by the count keeps integers exact.
struct Centre {
  Real sum, count;
};

HWY_INLINE Real centred_product(Real w, Real x, Real y, Real xy, Centre cx, Centre cy) {
  const Real centred_x = hn::MulSub(cx.count, x, hn::Mul(w, cx.sum));
  const Real centred_xy = hn::MulSub(cx.count, xy, hn::Mul(y, cx.sum));
  return hn::MulSub(cy.count, centred_xy, hn::Mul(cy.sum, centred_x));
}

// Sums in doubles leave rounding noise where a variance is really zero.
template <bool Exact>
HWY_INLINE Real centred_square(Real w, Real x, Real xx, Centre centre) {
  const Real square = centred_product(w, x, x, xx, centre, centre);
  if constexpr (Exact) return square;
  const Real noise = hn::Mul(hn::Mul(centre.count, centre.count), hn::MulAdd(w, real(256.0), xx));
  return hn::IfThenElseZero(hn::Gt(square, hn::Mul(noise, real(1e-14))), square);
}

HWY_INLINE Real over_root(Real numerator, Real square) {
  return hn::IfThenElseZero(hn::Gt(square, real(0.0)), hn::Div(numerator, hn::Sqrt(square)));
}

template <bool Exact>
HWY_INLINE Real correlation(const Sums& s, Centre cx, Centre cy) {
  return over_root(centred_product(s.w, s.x, s.y, s.xy, cx, cy),
                   hn::Mul(centred_square<Exact>(s.w, s.x, s.xx, cx),
                           centred_square<Exact>(s.w, s.y, s.yy, cy)));
}

template <Similarity Kind, bool Exact>
HWY_INLINE Real similarity(const Sums& s, const Whole& target, const Whole& other, Centre zero,
                           Real step) {
  if constexpr (Kind == Similarity::pearson) {
    return correlation<Exact>(s, {target.sum, target.count}, {other.sum, other.count});
  } else if constexpr (Kind == Similarity::pearson_pairwise) {
    return correlation<Exact>(s, {s.x, s.w}, {s.y, s.w});
  } else if constexpr (Kind == Similarity::cosine) {
    return correlation<Exact>(s, zero, zero);
  } else if constexpr (Kind == Similarity::residual) {
    return correlation<Exact>(s, {target.bias, real(1.0)}, {other.bias, real(1.0)});
  } else if constexpr (Kind == Similarity::jaccard) {
    return hn::Div(s.w, hn::Sub(hn::Add(target.count, other.count), s.w));
  } else if constexpr (Kind == Similarity::msd) {
    const Real squared_differences = hn::NegMulAdd(real(2.0), s.xy, hn::Add(s.xx, s.yy));
    return hn::Div(s.w, hn::MulAdd(hn::Mul(step, step), squared_differences, s.w));
  } else {
    static_assert(Kind == Similarity::cosine_full);
    return over_root(centred_product(s.w, s.x, s.y, s.xy, zero, zero),
                     hn::Mul(centred_square<false>(target.count, target.sum, target.squares, zero),
                             centred_square<false>(other.count, other.sum, other.squares, zero)));
  }
}

HWY_INLINE Real round_score(Real value) {
  const Real pivot = real(rounding_pivot);
  return hn::Sub(hn::Add(value, pivot), pivot);
}

template <Similarity Kind, class T>
void finish_as(const Moments<T>& sums, const Formula& formula, const CasePage page) {
  constexpr bool exact = std::is_integral_v<T>;
  const Doubles d;
  const Whole target{real(formula.target.count), real(formula.target.sum),
                     real(formula.target.squares), real(formula.target_bias)};
  const Real step = real(formula.step);
  const Centre zero{real(formula.zero), real(1.0)};
  for (std::size_t i = 0; i < page.extent; i += hn::Lanes(d)) {
    const Real n = load(&sums.n[i]);
    const Sums s{exact ? n : load(&sums.weight[i]),
                 load(&sums.x[i]),
                 load(&sums.y[i]),
                 load(&sums.xx[i]),
                 load(&sums.yy[i]),
                 load(&sums.xy[i])};
    const Whole other{load(&page.tallies.counts[i]), load(&page.tallies.sums[i]),
                      load(&page.tallies.squares[i]),
                      Kind == Similarity::residual ? load(page.biases + i) : real(0.0)};
    const Real value = round_score(similarity<Kind, exact>(s, target, other, zero, step));
    hn::Store(hn::IfThenElse(hn::Gt(n, real(0.0)), value, real(excluded)), d,
              page.similarities + i);
    if constexpr (exact) {
      hn::Store(hn::Load(Int32s(), &sums.n[i]), Int32s(), page.common + i);
    } else {
      hn::Store(hn::DemoteTo(Int32s(), n), Int32s(), page.common + i);
    }
  }
}

template <class T>
void finish_any(const Moments<T>& sums, const Formula& formula, const CasePage& page) {
  using enum Similarity;
  switch (formula.similarity) {
    case pearson:
      return finish_as<pearson>(sums, formula, page);
    case pearson_pairwise:
      return finish_as<pearson_pairwise>(sums, formula, page);
    case jaccard:
      return finish_as<jaccard>(sums, formula, page);
    case msd:
      return finish_as<msd>(sums, formula, page);
    case residual:
      return finish_as<residual>(sums, formula, page);
    case adjusted_cosine:  // Its activations are already centred.
    case cosine:
      return finish_as<cosine>(sums, formula, page);
    case cosine_full:
      return finish_as<cosine_full>(sums, formula, page);
    case agreement:
      break;  // It is one weighted sum, and damp() finishes it.
  }
}

void finish_exact(const Moments<std::int32_t>& sums, const Formula& formula, const CasePage& page) {
  finish_any(sums, formula, page);
}

void finish_weighted(const Moments<double>& sums, const Formula& formula, const CasePage& page) {
  finish_any(sums, formula, page);
}

HWY_INLINE Real amplified(Real value, double power) {
  const Doubles d;
  if (power == 2) return hn::Mul(value, hn::Abs(value));
  // Held where Log and Exp are defined.
  const Real size = hn::Min(hn::Max(hn::Abs(value), real(1e-300)), real(1e300));
  const Real exponent =
      hn::Min(hn::Max(hn::Mul(hn::Log(d, size), real(power)), real(-700.0)), real(700.0));
  return hn::IfThenElseZero(hn::Ne(value, real(0.0)), hn::CopySign(hn::Exp(d, exponent), value));
}

void modify(const Modifiers modifiers, const std::int32_t* common, std::span<double> similarities) {
  const Doubles d;
  for (std::size_t i = 0; i < similarities.size(); i += hn::Lanes(d)) {
    const Real plain = load(&similarities[i]);
    const Real n = load(common + i);
    Real value = plain;
    if (modifiers.shrink > 0)
      value = hn::Mul(value, hn::Div(n, hn::Add(n, real(modifiers.shrink))));
    if (modifiers.amplify != 1) value = amplified(value, modifiers.amplify);
    if (modifiers.significance > 0) {
      value = hn::Mul(value, hn::Min(hn::Mul(n, real(1 / modifiers.significance)), real(1.0)));
    }
    hn::Store(hn::IfThenElse(hn::Eq(plain, real(excluded)), plain, value), d, &similarities[i]);
  }
}

void damp(const std::int32_t* sums, const std::int32_t* counts, const Damping damping,
          std::span<double> scores) {
  const hn::CappedTag<float, 16> d;
  const hn::RebindToSigned<decltype(d)> whole;
  const auto factor = hn::Set(d, static_cast<float>(damping.factor));

  for (std::size_t i = 0; i < scores.size(); i += hn::Lanes(d)) {
    const auto sum = hn::ConvertTo(d, hn::Load(whole, sums + i));
    const auto count = hn::ConvertTo(d, hn::Load(whole, counts + i));
    const auto reached = hn::Gt(hn::Min(sum, count), hn::Zero(d));
    auto score = hn::Set(d, static_cast<float>(excluded));
    if (!hn::AllFalse(d, reached)) {
      const auto root = hn::Sqrt(hn::Add(count, hn::Set(d, 2)));
      const auto damped =
          damping.by_size ? hn::Div(sum, hn::Mul(root, hn::Sqrt(hn::Sqrt(root)))) : sum;
      score = hn::IfThenElse(reached, hn::Mul(damped, factor), score);
    }
    store_as_doubles(d, score, &scores[i]);
  }
}

}  // namespace cairn::crn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::crn {

HWY_EXPORT(finish_exact);
HWY_EXPORT(finish_weighted);
HWY_EXPORT(modify);
HWY_EXPORT(damp);

void finish(const Moments<std::int32_t>& sums, const Formula& formula, const CasePage& page) {
  HWY_DYNAMIC_DISPATCH(finish_exact)(sums, formula, page);
}

void finish(const Moments<double>& sums, const Formula& formula, const CasePage& page) {
  HWY_DYNAMIC_DISPATCH(finish_weighted)(sums, formula, page);
}

void modify(const Modifiers& modifiers, const std::int32_t* common,
            std::span<double> similarities) {
  if (modifiers != Modifiers{}) HWY_DYNAMIC_DISPATCH(modify)(modifiers, common, similarities);
}

void damp(const std::int32_t* sums, const std::int32_t* counts, const Damping& damping,
          std::span<double> scores) {
  HWY_DYNAMIC_DISPATCH(damp)(sums, counts, damping, scores);
}

}  // namespace cairn::crn
#endif
