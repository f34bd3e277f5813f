#pragma once

#include "query/rules/plan.hpp"

namespace cairn::query {

/// In days.
inline constexpr double usual_trend_half_life = 7;
inline constexpr std::size_t usual_trending_days = 7;

/// What `next` takes for the options that a rule leaves unset.
Rule usual_next_rule();

/// The half-life of the trend that a list follows, or 0 if it follows none. Unless the rule names
/// one, a list does if it is of items, is ranked by support, and has no method or similarity named.
double trend_half_life(const Plan& plan, Question question);

/// The plan of `next`, whose rule has all its options set, and then that of the default list, which
/// answers where no order is known.
Plans next_plans(const Rule& rule);
Plans trending_plans(const Rule& rule);

}  // namespace cairn::query
