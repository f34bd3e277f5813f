#include "tools/options/parse.hpp"

#include <cairn/error.hpp>

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

namespace cairn::options {
namespace {

template <class Number>
std::optional<Number> read_all_of(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return {};
  return number;
}

}  // namespace

std::size_t parse_count(std::string_view text, std::size_t least) {
  const auto count = read_all_of<std::uint32_t>(text);
  if (count && *count >= least) return *count;
  refuse(text, fmt::format("a whole number from {} to {}", least,
                           std::numeric_limits<std::uint32_t>::max()));
}

double parse_number(std::string_view text) {
  const auto number = read_all_of<double>(text);
  if (number && std::isfinite(*number)) return *number;
  refuse(text, "a number");
}

double parse_non_negative(std::string_view text) {
  const auto number = read_all_of<double>(text);
  if (number && std::isfinite(*number) && *number >= 0) return *number;
  refuse(text, "a number, 0 or more");
}

bool parse_flag(std::string_view text) {
  if (text == "true") return true;
  if (text == "false") return false;
  refuse(text, "true or false");
}

void refuse(std::string_view text, std::string_view expected) {
  throw Error(ErrorKind::invalid_input, fmt::format("expected {}, not \"{}\"", expected, text));
}

}  // namespace cairn::options
