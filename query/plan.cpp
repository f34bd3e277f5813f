#include "query/plan.hpp"

#include <cairn/error.hpp>

#include <cmath>

namespace cairn::query {
namespace {

void refuse_if(bool senseless, const char* reason) {
  if (senseless) throw Error(ErrorKind::invalid_input, reason);
}

Plan preset_plan(const Rule& rule, Question question) {
  if (rule.preset == Preset::textbook) {
    return {.measure = {Similarity::pearson}, .k = 40, .by_estimate = true};
  }
  if (question == Question::estimate || rule.center) {
    return {.measure = {Similarity::pearson, {.shrink = 100}},
            .k = 60,
            .by_estimate = true,
            .center = Center::baseline,
            .damping = 0.3,
            .clip = true,
            .baseline_fallback = true};
  }
  return {.measure = {Similarity::agreement}, .k = 300, .sharpness = 4};
}

}  // namespace

Plan make_plan(const Rule& rule, Question question) {
  refuse_if(rule.k == std::size_t{0}, "k must be at least 1");
  refuse_if(rule.shrink && !(*rule.shrink >= 0 && std::isfinite(*rule.shrink)),
            "shrink must be a number, 0 or more");
  refuse_if(question == Question::neighbors && (rule.center || rule.clip),
            "center and clip shape rating estimates; they have no bearing on neighbours");

  Plan plan = preset_plan(rule, question);
  if (rule.similarity) {
    plan.measure = {*rule.similarity};
    plan.sharpness = 1;
  }
  plan.measure.modifiers.shrink = rule.shrink.value_or(plan.measure.modifiers.shrink);
  plan.k = rule.k.value_or(question == Question::neighbors ? SIZE_MAX : plan.k);
  plan.floor = rule.negative.value_or(false) ? crn::excluded : 0;
  plan.center = rule.center.value_or(plan.center);
  if (plan.center != Center::baseline) plan.damping = 0;
  plan.clip = rule.clip.value_or(plan.clip);

  refuse_if(
      question == Question::list && !plan.by_estimate && (plan.clip || plan.floor < 0),
      "clip and negative apply to rating estimates, and this list is ranked by its neighbours' "
      "support; name a center to rank it by estimate");
  return plan;
}

}  // namespace cairn::query
