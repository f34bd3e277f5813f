#include "tools/cli/option_parameters.hpp"

#include "tools/cli/target.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <cctype>

namespace cairn::cli {

using options::Type;

std::string dashed(std::string_view name) {
  return fmt::format("{}{}", name.size() == 1 ? "-" : "--", name);
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 ||
           std::string_view("_-+./:,@=").find(byte) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  return fmt::format("'{}'", boost::replace_all_copy(std::string(text), "'", R"('\'')"));
}

std::string option_typed(const std::string& name, const std::string& value, bool is_flag) {
  if (is_flag) return value == "true" ? " " + name : " --no-" + name.substr(2);
  return fmt::format(" {} {}", name, shell_word(value));
}

std::string option_typed(const options::Description& option, const options::Texts& texts) {
  const std::string name = dashed(option.name);
  if (option.type != Type::repeated) {
    return option_typed(name, fmt::to_string(fmt::join(texts, ",")), option.type == Type::flag);
  }
  std::string typed;
  for (const std::string& text : texts) typed += option_typed(name, text, false);
  return typed;
}

Parameter parameter_of(const options::Description& option) {
  Parameter parameter{dashed(option.name), std::string(option.help), Parameter::Kind::optional,
                      option.placeholder()};
  if (option.type == Type::flag) parameter.kind = Parameter::Kind::toggle;
  if (option.type == Type::repeated) parameter.kind = Parameter::Kind::multiple;
  if (option.type == Type::list) parameter.help += ": A,B or @FILE with one on each line";
  if (!option.applies_to.empty()) parameter.help += ". For " + option.applies_to;
  return parameter;
}

options::Texts texts_of(const options::Description& option, const Arguments& arguments) {
  const std::string name = dashed(option.name);
  if (option.type == Type::repeated) return arguments.texts(name);
  const std::string& text = arguments.text(name);
  if (!option.takes_many()) return {text};
  options::Texts texts = read_list(text);
  // A file of ids is often a column of an export.
  if (option.type == Type::list && text.starts_with('@')) {
    for (std::string& id : texts) id = parse_id(id);
  }
  return texts;
}

}  // namespace cairn::cli
