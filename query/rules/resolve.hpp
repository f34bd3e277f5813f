#pragma once

#include "query/rules/plan.hpp"

#include <cairn/evaluation.hpp>

namespace cairn::storage {
class StoredNet;
}

namespace cairn::query {

class Models;

/// Turns a caller's rule into plans that are ready to run on `net`, or refuses it with the reason.
/// It applies the saved settings, fills in the preset, checks the options, and finds any model that
/// the plans need. Every query goes through it, and so do settings before they are saved.
Plans resolve(const Rule& rule, Question question, const Settings& saved,
              const storage::StoredNet& net, Models& models);

/// The first step of resolve(): the saved rule, adjusted by the options that `rule` gives. A rule
/// that names another preset, or another way of answering, is returned as it is.
Rule with_saved(const Rule& rule, const Settings& saved, Question question);

}  // namespace cairn::query
