#pragma once

#include "storage/cache/stored_net.hpp"

#include <cairn/query.hpp>

// Checks of the options that shape a list of items: conditions, boosts, pins, variety and caps.

namespace cairn::query {

/// Throws invalid_input if any is malformed, or if there are too many.
void check_controls(const ListOptions& options);

/// A sentence for each tag, column or pinned item that the options name and the store lacks.
std::vector<std::string> notes_on_controls(const storage::StoredNet& net,
                                           const ListOptions& options);

}  // namespace cairn::query
