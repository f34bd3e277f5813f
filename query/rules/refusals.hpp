#pragma once

#include "query/rules/plan.hpp"

/// An option that could have no effect is refused with the reason, never ignored.
namespace cairn::query {

/// Throws ErrorKind::invalid_input.
void refuse_if(bool senseless, std::string_view reason);
void refuse_out_of_range(const Rule& rule);
/// Refuses an option of the plan's rule that does not apply to it, or conflicts with another.
void refuse_senseless(const Plan& plan, Question question);

}  // namespace cairn::query
