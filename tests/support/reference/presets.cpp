#include "tests/support/reference/formulas.hpp"

namespace cairn::test::reference {
namespace {

constexpr Method textbook;
constexpr Method standard_rating{.k = 60,
                                 .center = Center::baseline,
                                 .shrink = 100,
                                 .damping = 0.3,
                                 .clip = true,
                                 .baseline_fallback = true};
constexpr Method standard_list{
    .similarity = Similarity::agreement, .k = 300, .by_estimate = false, .sharpness = 4};

Method overridden(Method method, const Rule& rule) {
  if (rule.similarity) {
    method.shrink = 0;
    method.sharpness = 1;
  }
  method.similarity = rule.similarity.value_or(method.similarity);
  method.k = rule.k.value_or(method.k);
  method.center = rule.center.value_or(method.center);
  method.shrink = rule.shrink.value_or(method.shrink);
  method.negative = rule.negative.value_or(method.negative);
  method.clip = rule.clip.value_or(method.clip);
  return method;
}

}  // namespace

Method rating_method(const Rule& rule) {
  return overridden(rule.preset == Preset::textbook ? textbook : standard_rating, rule);
}

Method list_method(const Rule& rule) {
  const bool ranks_by_estimate = rule.preset == Preset::textbook || rule.center;
  return ranks_by_estimate ? rating_method(rule) : overridden(standard_list, rule);
}

}  // namespace cairn::test::reference
