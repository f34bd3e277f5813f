#pragma once

#include <cairn/ratings.hpp>
#include <cairn/scale.hpp>

#include <optional>
#include <span>
#include <string>
#include <string_view>

// How ids, values and times are spelled in a file. Each read_ undoes the matching write_.

namespace cairn::files {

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
