#pragma once

#include "storage/format/keys.hpp"

#include <span>

namespace cairn::storage {

/// Combines the record and the operands of one key, oldest first. If `whole`, nothing lies beneath
/// them, so removals have done their work and are dropped.
std::string merge_records(Family family, std::string_view key,
                          std::span<const std::string_view> parts, bool whole);

/// Whether removals have left a list with nothing in it.
bool is_empty_record(Family family, std::string_view key, std::string_view value);

}  // namespace cairn::storage
