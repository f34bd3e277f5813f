#pragma once

#include "crn/arcs.hpp"

namespace cairn::crn {

/// How many entries past the last arc decode_row may overwrite.
inline constexpr std::size_t decode_slack = 16;

/// Writes a row's arcs in rising order.
void decode_row(const Arcs::Row& row, bool wide, Number* numbers, Level* levels);

}  // namespace cairn::crn
