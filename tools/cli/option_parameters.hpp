#pragma once

#include "tools/cli/command.hpp"

#include <cairn/options.hpp>

#include <string>
#include <string_view>

// Turns any of the library's option tables into a command's parameters, and reads them back.

namespace cairn::cli {

/// An option's name as it is typed: "-k" or "--shrink".
std::string dashed(std::string_view name);
/// Quotes text for the shell, if it needs that.
std::string shell_word(std::string_view text);
/// One option as it is typed, with a space before it. `name` has its dashes.
std::string option_typed(const std::string& name, const std::string& value, bool is_flag);
std::string option_typed(const options::Description& option, const options::Texts& texts);

Parameter parameter_of(const options::Description& option);
/// What was typed for an option that is present, with any A,B or @FILE expanded.
options::Texts texts_of(const options::Description& option, const Arguments& arguments);

template <class Owner>
Parameters parameters_of(options::Table<Owner> table) {
  Parameters parameters;
  for (const auto& option : table) parameters.push_back(parameter_of(option));
  return parameters;
}

template <class Owner>
Owner options_of(options::Table<Owner> table, const Arguments& arguments) {
  Owner owner;
  for (const auto& option : table) {
    arguments.read(dashed(option.name),
                   [&](std::string_view) { option.set(owner, texts_of(option, arguments)); });
  }
  return owner;
}

/// What to type for the options that are not at their defaults, each with a space before it.
template <class Owner>
std::string as_typed(options::Table<Owner> table, const Owner& owner) {
  std::string typed;
  for (const auto& option : table) {
    if (const auto texts = option.get(owner)) typed += option_typed(option, *texts);
  }
  return typed;
}

}  // namespace cairn::cli
