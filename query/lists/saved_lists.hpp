#pragma once

#include "storage/cache/state.hpp"

#include <cairn/query.hpp>

namespace cairn::query {

ListOptions options_from(const OptionTexts& saved);

/// The options, with those saved under `options.saved`. Filters, boosts, pins and caps add up, and
/// for the rest the caller's choice wins. Throws invalid_input if nothing has that name.
ListOptions with_saved_list(const storage::State& state, ListOptions options);

}  // namespace cairn::query
