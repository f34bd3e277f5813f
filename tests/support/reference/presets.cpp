#include "tests/support/reference/formulas.hpp"

namespace cairn::test::reference {
namespace {

struct Sides {
  Method user, item;
  double item_share;
};

constexpr Sides textbook{
    .user = {},
    .item = {.similarity = Similarity::adjusted_cosine, .center = Center::none},
    .item_share = 0.7};
constexpr Sides standard_rating{.user = {.k = 60,
                                         .center = Center::baseline,
                                         .shrink = 100,
                                         .damping = 0.3,
                                         .clip = true,
                                         .baseline_fallback = true},
                                .item = {.similarity = Similarity::residual,
                                         .center = Center::baseline,
                                         .shrink = 300,
                                         .amplify = 2,
                                         .damping = 0.01,
                                         .clip = true,
                                         .baseline_fallback = true},
                                .item_share = 0.7};
constexpr Sides standard_list{
    .user = {.similarity = Similarity::agreement, .k = 300, .by_estimate = false},
    .item = {.similarity = Similarity::cosine_full,
             .on_preference = true,
             .k = 100,
             .shrink = 10,
             .by_estimate = false},
    .item_share = 0.3};

Method overridden(Method method, const Rule& rule) {
  if (rule.similarity) {
    method.on_preference = false;
    method.shrink = 0;
    method.amplify = 1;
  }
  method.similarity = rule.similarity.value_or(method.similarity);
  if (!method.by_estimate && method.similarity == Similarity::agreement) {
    const bool quick = rule.preset == Preset::quick;
    method.k = quick ? 100 : 400;
    method.sharpness = quick ? 1.5 : 0.8;
    method.novelty = quick ? 0.05 : 0.14;
    method.steps = quick ? 0 : 3;
  }
  method.sharpness = rule.sharpness.value_or(method.sharpness);
  method.novelty = rule.novelty.value_or(method.novelty);
  method.steps = rule.refit.value_or(method.steps);
  method.ridge = rule.ridge.value_or(method.ridge);
  method.k = rule.k.value_or(method.k);
  method.takes_more_peers = !rule.k && method.steps > 0;
  method.center = rule.center.value_or(method.center);
  method.idf = rule.idf.value_or(method.idf);
  method.shrink = rule.shrink.value_or(method.shrink);
  method.amplify = rule.amplify.value_or(method.amplify);
  method.significance = rule.significance.value_or(method.significance);
  method.negative = rule.negative.value_or(method.negative);
  method.vote = rule.vote.value_or(method.vote);
  method.clip = rule.clip.value_or(method.clip);
  return method;
}

Blend blend_of(const Sides& sides, const Rule& rule) {
  const Method user = overridden(sides.user, rule);
  const Method item = overridden(sides.item, rule);
  if (rule.method == cairn::Method::unified)
    return {user, item, rule.blend.value_or(sides.item_share)};
  return rule.method == cairn::Method::item ? Blend{{}, item, 1} : Blend{user, {}, 0};
}

}  // namespace

Blend rating_blend(const Rule& rule) {
  return blend_of(rule.preset == Preset::textbook ? textbook : standard_rating, rule);
}

Blend list_blend(const Rule& rule) {
  const bool ranks_by_estimate =
      rule.preset == Preset::textbook || rule.center || rule.vote == true;
  return ranks_by_estimate ? rating_blend(rule) : blend_of(standard_list, rule);
}

}  // namespace cairn::test::reference
