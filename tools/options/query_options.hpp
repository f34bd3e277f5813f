#pragma once

#include <cairn/query.hpp>

#include <span>
#include <string>
#include <string_view>

namespace cairn::options {

/// One query option, declared once for every front end.
template <class Settings>
struct Option {
  std::string_view name;
  std::string value_name;  ///< Empty for a flag, whose text is "true" or "false".
  std::string_view help;
  /// Throws invalid_input if the text is not a value of this option.
  void (*set)(Settings& settings, std::string_view text);
  /// The text that `set` reads, or none if the option is unset. Every option of a Rule has it.
  std::string (*text)(const Settings& settings) = nullptr;

  /// Then `value_name` lists the words it takes.
  [[nodiscard]] bool is_choice() const { return value_name.find('|') != std::string::npos; }
};

/// Options of every query.
std::span<const Option<Rule>> rule_options();
/// The further options of a query that answers with a list.
std::span<const Option<ListOptions>> list_options();

}  // namespace cairn::options
