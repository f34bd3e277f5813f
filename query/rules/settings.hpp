#pragma once

#include "query/rules/plan.hpp"

#include <cairn/evaluation.hpp>

namespace cairn::query {

/// The rule that serves a question: the saved one, adjusted by what `rule` names. A rule that names
/// another preset, or another way of answering, is left as it is.
Rule with_saved(const Rule& rule, const Settings& saved, Question question);

}  // namespace cairn::query
