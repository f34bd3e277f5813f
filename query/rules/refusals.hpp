#pragma once

#include "query/rules/plan.hpp"

/// An option that could have no effect is refused with the reason, never ignored.
namespace cairn::query {

void refuse_if(bool senseless, std::string_view reason);
void refuse_senseless(const Rule& rule, Method method, Question question);
void refuse_senseless(const Rule& rule, const Plan& plan, Question question);

}  // namespace cairn::query
