#pragma once

#include <cairn/evaluation.hpp>
#include <cairn/query.hpp>

#include "tools/wire/json_reader.hpp"
#include "tools/wire/json_writer.hpp"

// The options of tools/options, as the members of a JSON object.

namespace cairn::wire {

Rule take_rule(Members& members);
/// Includes the rule, `exclude` and `only`.
ListOptions take_list_options(Members& members);
Settings take_settings(Members& members);
/// Writes the members that take_settings reads.
void write_settings(const Settings& settings, JsonWriter& json);

}  // namespace cairn::wire
