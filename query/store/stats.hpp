#pragma once

#include "storage/engine.hpp"

namespace cairn::query {

/// Reads every entity, but no arc or case.
Stats gather_stats(const storage::Engine& engine);

}  // namespace cairn::query
