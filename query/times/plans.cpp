#include "query/times/plans.hpp"

#include "query/rules/refusals.hpp"
#include "query/rules/rule_options.hpp"

#include <fmt/format.h>

namespace cairn::query {
namespace {

// Fills in the options of `usual`. The question takes no others, apart from explanations.
Plan plan_within(const Rule& usual, const Rule& rule, Question::Kind kind, std::string_view name) {
  Plan plan{.kind = kind, .explain = rule.explains(), .name_users = rule.name_users, .rule = usual};
  Rule chosen = rule;
  chosen.explain = chosen.name_users = false;
  if (chosen.preset == Preset::untuned) chosen.preset = Preset::standard;
  for (const RuleOption& row : rule_table()) {
    if (!row.number(chosen)) continue;
    refuse_if(!row.number(usual), fmt::format("{} does not apply to {}", row.option.name, name));
    row.copy(chosen, plan.rule);
  }
  return plan;
}

}  // namespace

Rule usual_next_rule() {
  return {
      .k = 300, .novelty = 0, .trend = 0, .reach = 20, .backward = 0.5, .fade = 1, .repeat = 1.5};
}

double trend_half_life(const Plan& plan, Question question) {
  const Rule& rule = plan.rule;
  const bool by_default = question.kind == Question::Kind::list && question.about == Side::users &&
                          !plan.by_estimate && !rule.method && !rule.similarity;
  return rule.trend.value_or(by_default ? usual_trend_half_life : 0);
}

Plans next_plans(const Rule& rule) {
  Plan plan = plan_within(usual_next_rule(), rule, Question::Kind::next, "next");
  plan.trend = plan.rule.trend.value_or(0);
  const Rule fallback{.explain = rule.explain, .name_users = rule.name_users, .trend = rule.trend};
  return {plan, make_plans(fallback, {Question::Kind::list}).front()};
}

Plans trending_plans(const Rule& rule) {
  return {plan_within({.window = usual_trending_days}, rule, Question::Kind::trending, "trending")};
}

}  // namespace cairn::query
