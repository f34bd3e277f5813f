// Reads the values of options from text.

#include "query/rules/option_rows.hpp"

#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace cairn::options {
namespace {

template <class Number>
std::optional<Number> read_all_of(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return {};
  return number;
}

std::vector<std::string_view> names_of(const std::vector<Choice>& choices) {
  std::vector<std::string_view> names(choices.size());
  std::ranges::transform(choices, names.begin(), &Choice::name);
  return names;
}

}  // namespace

std::string Description::expected() const {
  if (type == Type::flag) return "true or false";
  if (type == Type::choice) {
    const auto names = names_of(choices);
    return fmt::format("{} or {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
  }
  if (type != Type::count && type != Type::number) return takes_many() ? "a list" : "one value";
  const std::string_view kind = type == Type::count ? "a whole number" : "a number";
  if (range.high >= Range::unbounded) return fmt::format("{} from {:.12g} up", kind, range.low);
  return fmt::format("{} from {:.12g} to {:.12g}", kind, range.low, range.high);
}

std::string Description::placeholder() const {
  if (!value_name.empty()) return std::string(value_name);
  if (type == Type::choice) return fmt::to_string(fmt::join(names_of(choices), "|"));
  if (type == Type::list || type == Type::pairs) return "LIST";
  if (type == Type::count) return "N";
  if (type == Type::number) return "X";
  return type == Type::flag ? "" : "TEXT";
}

bool Description::in_range(double value) const {
  // SIZE_MAX is a usual way to ask for everything.
  const bool any_size = type == Type::count && range.high >= Range::unbounded;
  return value >= range.low && (any_size || value <= range.high);
}

const std::string& only_text(const Description& option, const Texts& texts) {
  if (texts.size() != 1) refuse(fmt::to_string(fmt::join(texts, ",")), option.expected());
  return texts.front();
}

std::uint64_t read_count(const Description& option, std::string_view text) {
  const auto count = read_all_of<std::uint64_t>(text);
  if (!count || !option.in_range(static_cast<double>(*count))) refuse(text, option.expected());
  return *count;
}

double read_number(const Description& option, std::string_view text) {
  const auto number = read_all_of<double>(text);
  if (!number || !option.in_range(*number)) refuse(text, option.expected());
  return *number;
}

int read_choice(const Description& option, std::string_view text) {
  const auto choice = std::ranges::find(option.choices, text, &Choice::name);
  if (choice == option.choices.end()) refuse(text, option.expected());
  return choice->value;
}

std::string_view choice_name(const Description& option, int value) {
  const auto choice = std::ranges::find(option.choices, value, &Choice::value);
  if (choice == option.choices.end()) refuse(fmt::to_string(value), option.expected());
  return choice->name;
}

std::size_t parse_count(std::string_view text, std::size_t least) {
  const Range range{static_cast<double>(least), std::numeric_limits<std::uint32_t>::max()};
  return read_count({.name = {}, .help = {}, .type = Type::count, .range = range}, text);
}

double parse_number(std::string_view text) {
  const auto number = read_all_of<double>(text);
  if (!number || !std::isfinite(*number)) refuse(text, "a number");
  return *number;
}

bool parse_flag(std::string_view text) {
  if (text != "true" && text != "false") refuse(text, "true or false");
  return text == "true";
}

void refuse(std::string_view text, std::string_view expected) {
  throw Error(ErrorKind::invalid_input, fmt::format("expected {}, not \"{}\"", expected, text));
}

std::span<const Choice> source_choices() {
  // In the order of the enum.
  static const auto sources = std::to_array<Choice>({
      {"neighbors", Source::neighbors},
      {"popular", Source::popular},
      {"baseline", Source::baseline},
      {"content", Source::content},
      {"pinned", Source::pinned},
      {"history", Source::history},
  });
  return sources;
}

std::string_view name_of(Source source) {
  return source_choices()[static_cast<std::size_t>(source)].name;
}

}  // namespace cairn::options
