#pragma once

#include <cairn/evaluation.hpp>
#include <cairn/options.hpp>
#include <cairn/query.hpp>

#include "tools/wire/json_reader.hpp"
#include "tools/wire/json_writer.hpp"

// The library's options, as the members of a JSON object.

namespace cairn::wire {

options::Texts texts_of(const options::Description& option, const json::value& value);
void write_option(const options::Description& option, const options::Texts& texts,
                  JsonWriter& json);

/// Takes the members that are options of the table, and leaves the rest.
template <class Owner>
Owner take_options(options::Table<Owner> table, Members& members) {
  Owner taken;
  for (const auto& option : table) {
    if (members.all_taken()) break;
    members.take(option.name, [&](const json::value& value) {
      option.set(taken, texts_of(option, value));
      return true;
    });
  }
  return taken;
}

/// Writes a member for each option that is not at its default.
template <class Owner>
void write_options(options::Table<Owner> table, const Owner& owner, JsonWriter& json) {
  for (const auto& option : table) {
    if (const auto texts = option.get(owner)) write_option(option, *texts, json);
  }
}

Rule take_rule(Members& members);
/// Includes the rule.
ListOptions take_list_options(Members& members);
Settings take_settings(Members& members);
/// Writes the members that take_settings reads.
void write_settings(const Settings& settings, JsonWriter& json);

}  // namespace cairn::wire
