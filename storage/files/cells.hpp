#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// What the text of one cell shows by itself.

namespace cairn::files {

using Fields = std::span<const std::string_view>;

inline constexpr std::string_view digits = "0123456789";

inline std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
  };
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

Fields without_empty_end(Fields fields);
/// A CRLF counts as one.
std::uint64_t count_line_ends(std::string_view text);
/// Between quotes, and with its own quotes doubled.
std::string in_quotes(std::string_view text);

/// Whether it is empty, or how R, pandas, a spreadsheet or a database writes an absent value.
bool is_null(std::string_view text);
/// A finite number, or else NaN: g++ returns an optional through memory, which stalls every row.
double read_number(std::string_view text);
/// The same, with either a point or a comma for the decimal mark.
double read_any_number(std::string_view text);
bool is_number(std::string_view text);
/// Whether it is a number that is not whole.
bool is_fraction(std::string_view text);
/// Whether it is a long number as a spreadsheet shows and saves it, such as 9.78E+12.
bool is_rounded(std::string_view text);

/// The start of `text`, quoted and escaped for a message.
std::string excerpt(std::string_view text);
std::string excerpt(Fields fields);

}  // namespace cairn::files
