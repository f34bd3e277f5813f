#include "tools/cli/advice.hpp"

#include "tools/cli/option_parameters.hpp"

#include <cairn/store.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace cairn::cli {
namespace {

std::string options_typed(const Remedy& remedy) {
  std::string words;
  for (const auto& [option, value] : remedy.options) {
    if (value) words += option_typed(dashed(option), *value, value == "true" || value == "false");
  }
  return words;
}

std::string command_typed(const Command& command, const Arguments& arguments) {
  std::string operands;
  std::string options;
  bool needs_separator = false;
  for (const Parameter& parameter : command.parameters) {
    if (!arguments.has(parameter.name)) continue;
    for (const std::string& text : arguments.texts(parameter.name)) {
      if (!parameter.name.starts_with('-')) {
        operands += " " + shell_word(text);
        needs_separator = needs_separator || (text.starts_with('-') && text != "-");
      } else if (parameter.kind != Parameter::Kind::flag || text == "true") {
        options += option_typed(parameter.name, text, parameter.is_flag());
      }
    }
  }
  return "cairn " + command.name +
         (needs_separator ? options + " --" + operands : operands + options);
}

std::string repeated_with(const Remedy& remedy, const Command& command, Arguments arguments) {
  for (const auto& [option, value] : remedy.options) {
    const std::string name = dashed(option);
    if (std::ranges::count(command.parameters, name, &Parameter::name) == 0) return {};
    value ? arguments.set(name, {*value}) : arguments.remove(name);
  }
  return command_typed(command, arguments);
}

}  // namespace

std::string shell_quoted(std::string_view path) {
  return shell_word(fmt::format("{}{}", path.starts_with('-') ? "./" : "", path));
}

std::string command_for(const Remedy& remedy, const Command& failed, const Arguments& arguments) {
  const std::string store = shell_quoted(arguments.text("STORE"));
  switch (remedy.operation) {
    case Remedy::Operation::same_call:
      break;
    case Remedy::Operation::create:
      return fmt::format("cairn import {0} FILE, or cairn init {0} --scale 1:5", store);
    case Remedy::Operation::rescale:
      // A store that is still to be created only needs another --scale.
      if (!Store::exists(arguments.text("STORE"))) break;
      return fmt::format("cairn rescale {} {}", store,
                         shell_word(remedy.options.at(0).value.value_or("")));
    case Remedy::Operation::repair:
      return "cairn repair " + store + options_typed(remedy);
    case Remedy::Operation::precompute:
      return "cairn precompute " + store + options_typed(remedy);
  }
  return repeated_with(remedy, failed, arguments);
}

}  // namespace cairn::cli
