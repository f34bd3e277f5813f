#pragma once

#include "storage/migration/steps.hpp"

namespace cairn::storage {

/// Format 1 kept a saved rule as a list of numbers in a fixed order. This gives each its name.
void migrate_settings(const State& old, RecordSink& sink);
/// Reads one such list, which is empty if no rule was saved.
std::optional<Rule> format1_rule(std::span<const double> numbers);

}  // namespace cairn::storage
