#include "storage/files/cells.hpp"

#include <absl/strings/str_replace.h>
#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace cairn::files {

Fields without_empty_end(Fields fields) {
  while (!fields.empty() && fields.back().empty()) fields = fields.first(fields.size() - 1);
  return fields;
}

std::uint64_t count_line_ends(std::string_view text) {
  std::uint64_t count = 0;
  for (char before = 0; const char byte : text) {
    if (byte == '\r' || (byte == '\n' && before != '\r')) ++count;
    before = byte;
  }
  return count;
}

std::string in_quotes(std::string_view text) {
  return '"' + absl::StrReplaceAll({text.data(), text.size()}, {{"\"", "\"\""}}) + '"';
}

bool is_null(std::string_view text) {
  static constexpr auto words = std::to_array<std::string_view>(
      {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "\\N", "NaN", "nan", "NaT", "None"});
  return text.size() <= 4 && std::ranges::find(words, text) != words.end();
}

double read_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (text.size() == 1 && text[0] >= '0' && text[0] <= '9') return text[0] - '0';  // Most ratings.
  double number = 0;
  const auto [end, error] = fast_float::from_chars(text.begin(), text.end(), number);
  const bool is_read = error == std::errc() && end == text.end() && std::isfinite(number);
  return is_read ? number : std::numeric_limits<double>::quiet_NaN();
}

double read_any_number(std::string_view text) {
  std::string number(text);
  std::ranges::replace(number, ',', '.');
  return read_number(number);
}

bool is_number(std::string_view text) { return !std::isnan(read_any_number(text)); }

bool is_fraction(std::string_view text) {
  const double number = read_any_number(text);
  return number > std::floor(number);
}

bool is_rounded(std::string_view text) {
  return text.size() > 4 && text[text.size() - 3] == '+' && is_number(text);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::string excerpt(Fields fields) { return excerpt(fmt::to_string(fmt::join(fields, ","))); }

}  // namespace cairn::files
