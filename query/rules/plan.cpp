#include "query/rules/plan.hpp"

#include "crn/list_constants.hpp"
#include "query/rules/methods.hpp"
#include "query/rules/refusals.hpp"
#include "query/times/plans.hpp"

namespace cairn::query {
namespace {

using Kind = Question::Kind;

Plan textbook_plan(Side side) {
  if (side == Side::users) return {.peers = {side, {Similarity::pearson}, 40}, .by_estimate = true};
  return {.peers = {side, {Similarity::adjusted_cosine}, 40},
          .by_estimate = true,
          .center = Center::none};
}

Plan estimate_plan(Side side) {
  const PeerSpec users{side, {Similarity::pearson, {.shrink = 100}}, 60};
  const PeerSpec items{side, {Similarity::residual, {.shrink = 300, .amplify = 2}}, 40};
  return {.peers = side == Side::users ? users : items,
          .by_estimate = true,
          .center = Center::baseline,
          .damping = side == Side::users ? 0.3 : 0.01,
          .clip = true,
          .baseline_fallback = true};
}

// For `similar`, and for peer groups.
Plan similar_items_plan() {
  const crn::Measure measure{
      .similarity = Similarity::cosine_full, .modifiers = {.shrink = 10}, .on_preference = true};
  return {.peers = {Side::items, measure, 100}};
}

// A list from the target's own peers is the fit. It is a plain vote if it must be quick, or if the
// caller has chosen another way to find the peers.
Plan live_support_plan(const Rule& rule, Method method, Side side) {
  namespace constants = crn::list_constants;
  const bool by_agreement =
      !row_of(method).is_latent() &&
      rule.similarity.value_or(Similarity::agreement) == Similarity::agreement;
  const constants::Defaults usual = rule.preset == Preset::quick ? constants::quick
                                    : by_agreement               ? constants::fit
                                                                 : constants::vote;
  return {.peers = {side, {Similarity::agreement}, usual.peers},
          .sharpness = usual.sharpness,
          .novelty = usual.novelty,
          .fit_steps = usual.steps,
          .ridge = constants::ridge};
}

Plan support_plan(const Rule& rule, Method method, Side side, Question question) {
  if (question.kind == Kind::list && side == question.about) {
    return live_support_plan(rule, method, side);
  }
  if (side == Side::items) return similar_items_plan();
  return {.peers = {side, {Similarity::agreement}, 300}};
}

Side peer_side(const Rule& rule, Method method, Question question) {
  if (const auto side = row_of(method).peers) return *side;
  if (rule.reduce) return rule.reduce == Reduce::items ? Side::users : Side::items;
  return question.about;
}

LatentSpec overridden(LatentSpec spec, const Rule& rule) {
  spec.dimensions = rule.dimensions.value_or(spec.dimensions);
  spec.fill = rule.fill.value_or(spec.fill);
  spec.covariance = rule.covariance.value_or(spec.covariance);
  spec.project = rule.project.value_or(spec.project);
  return spec;
}

PeerSpec overridden(PeerSpec spec, const Rule& rule) {
  crn::Measure& measure = spec.measure;
  if (rule.similarity) measure = {*rule.similarity};
  measure.idf = rule.idf.value_or(measure.idf);
  measure.modifiers = {rule.shrink.value_or(measure.modifiers.shrink),
                       rule.amplify.value_or(measure.modifiers.amplify),
                       rule.significance.value_or(measure.modifiers.significance)};
  spec.k = rule.k.value_or(spec.k);
  if (rule.negative) spec.floor = *rule.negative ? crn::excluded : 0;
  return spec;
}

Plan make_plan(const Rule& rule, Method method, Question question) {
  const Side side = peer_side(rule, method, question);
  const bool estimates =
      question.kind == Kind::estimate || (question.kind == Kind::list && ranks_by_estimate(rule));
  Plan plan = rule.preset == Preset::textbook ? textbook_plan(side)
              : estimates                     ? estimate_plan(side)
                                              : support_plan(rule, method, side, question);
  plan.kind = question.kind;
  plan.method = method;
  plan.rule = rule;
  if (row_of(method).is_latent()) {
    // svd fills along the vectors that it shortens. pca centres across them, and so fills across.
    const LatentSpec usual{
        .method = method,
        .peers = method == Method::mf ? Side::users : side,
        .fill = (method == Method::pca) == (side == Side::users) ? Fill::column : Fill::row};
    plan.latent = overridden(usual, rule);
    plan.peers.measure = {Similarity::cosine};
  }
  if (question.kind == Kind::neighbors) plan.peers.k = SIZE_MAX;
  plan.peers = overridden(plan.peers, rule);
  plan.sharpness = rule.sharpness.value_or(plan.sharpness);
  plan.novelty = rule.novelty.value_or(plan.novelty);
  plan.fit_steps = rule.refit.value_or(plan.fit_steps);
  plan.ridge = rule.ridge.value_or(plan.ridge);
  plan.half_life = rule.half_life;
  plan.trend = trend_half_life(plan, question);
  plan.center = rule.center.value_or(plan.center);
  plan.vote = rule.vote.value_or(false);
  plan.damping = plan.center == Center::baseline ? rule.damping.value_or(plan.damping) : 0;
  // Clipping would tie all the best items of a factorised list.
  plan.clip = rule.clip.value_or(plan.clip && !(plan.factorises() && question.kind == Kind::list));
  plan.explain = rule.explains();
  plan.name_users = rule.name_users;
  refuse_senseless(plan, question);
  return plan;
}

}  // namespace

Plans make_plans(const Rule& rule, Question question) {
  const Method method =
      rule.method.value_or(question.about == Side::users ? Method::user : Method::item);
  refuse_out_of_range(rule);
  if (question.kind == Kind::next) return next_plans(rule);
  if (question.kind == Kind::trending) return trending_plans(rule);
  if (method != Method::unified) return {make_plan(rule, method, question)};
  Plans plans{make_plan(rule, Method::user, question), make_plan(rule, Method::item, question)};
  plans[1].share = rule.blend.value_or(plans[1].by_estimate ? 0.7 : 0.3);
  plans[0].share = 1 - plans[1].share;
  std::erase_if(plans, [](const Plan& plan) { return plan.share == 0; });
  return plans;
}

bool adopt(const LatentSpec& stored, const Rule& rule, Plan& plan) {
  if (overridden(stored, rule) != stored) return false;
  plan.latent = stored;
  return true;
}

bool adopt(const PeerSpec& stored, const Rule& rule, Plan& plan) {
  // The textbook preset leaves nothing open, and a named similarity keeps stored modifiers.
  PeerSpec wanted = plan.peers;
  if (rule.preset != Preset::textbook) {
    Rule named = rule;
    if (rule.similarity == stored.measure.similarity && !stored.measure.on_preference)
      named.similarity.reset();
    wanted = overridden(stored, named);
  }
  if (wanted != stored || (stored.floor < 0 && !plan.by_estimate)) return false;
  plan.peers = stored;
  return true;
}

}  // namespace cairn::query

bool cairn::ranks_by_estimate(const Rule& rule) {
  return rule.preset == Preset::textbook || rule.center || rule.vote == true ||
         rule.method == Method::mf;
}
