#pragma once

#include <cairn/ratings.hpp>
#include <cairn/scale.hpp>

#include <optional>
#include <span>
#include <string>
#include <string_view>

// How ids, values and times are spelled in a file. Each read_ undoes the matching write_.

namespace cairn::files {

using Fields = std::span<const std::string_view>;

/// The early 1970s. A smaller number in a file is seldom meant as a time.
inline constexpr Time least_epoch_time = 100'000'000;

inline std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
  };
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

Fields without_empty_end(Fields fields);
/// Whether it is how R or a database writes an absent value.
bool is_null(std::string_view text);
/// Turns 4,5 into 4.5.
std::string with_decimal_point(std::string_view text);

/// A finite number, or else NaN: g++ returns an optional through memory, which stalls every row.
double read_number(std::string_view text);

/// A number or a word's value, or else NaN. With no scale, the binary one's words are understood.
double read_value(std::string_view text, const Scale* scale);
void write_value(double value, const Scale& scale, std::string& out);
/// Why read_value gave NaN.
std::string not_a_value(std::string_view text, const Scale* scale);

/// Epoch seconds, or milliseconds if seconds would lie beyond the year 9999.
std::optional<Time> read_time(std::string_view text);
void write_time(Time time, std::string& out);

std::string_view read_id(std::string_view text);
void write_id(std::string_view id, std::string& out);

/// The start of `text`, quoted and escaped for a message.
std::string excerpt(std::string_view text);
std::string excerpt(std::span<const std::string_view> fields);

}  // namespace cairn::files
