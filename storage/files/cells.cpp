#include "storage/files/cells.hpp"

#include <cairn/files.hpp>

#include <csv.h>
#include <fast_float/fast_float.h>
#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>
#include <limits>

namespace cairn::files {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr Time milliseconds_per_second = 1000;

bool is_fraction(std::string_view text) {
  return (text.starts_with('.') || text == ",0") &&
         text.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

// Apostrophes are looked through so that an id which already begins with one survives the trip.
bool resembles_formula(std::string_view id) {
  const std::size_t first = id.find_first_not_of('\'');
  return first != std::string_view::npos &&
         std::string_view("=+-@").find(id[first]) != std::string_view::npos;
}

bool needs_quotes(std::string_view text) {
  return text.starts_with(' ') || text.ends_with(' ') || std::ranges::any_of(text, [](char byte) {
           return byte == ',' || byte == '"' || byte == '\n' || byte == '\r' || byte == '\t';
         });
}

void write_text(std::string_view text, std::string& out) {
  if (!needs_quotes(text)) {
    out += text;
    return;
  }
  const std::size_t start = out.size();
  const std::size_t size = csv_write(nullptr, 0, text.data(), text.size());
  out.resize(start + size);
  csv_write(&out[start], size, text.data(), text.size());
}

}  // namespace

Fields without_empty_end(Fields fields) {
  while (!fields.empty() && fields.back().empty()) fields = fields.first(fields.size() - 1);
  return fields;
}

bool is_null(std::string_view text) {
  return text == "NA" || text == "NULL" || text == "null" || text == "\\N";
}

std::string with_decimal_point(std::string_view text) {
  std::string number(text);
  std::ranges::replace(number, ',', '.');
  return number;
}

double read_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (text.size() == 1 && text[0] >= '0' && text[0] <= '9') return text[0] - '0';  // Most ratings.
  double number = 0;
  const auto [end, error] = fast_float::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number)) return not_a_number;
  return number;
}

double read_value(std::string_view text, const Scale* scale) {
  // An ordinal label may itself look like a number.
  if (scale != nullptr && scale->kind() == Scale::Kind::ordinal) {
    if (const auto value = scale->value_of_label(read_id(text))) return *value;
  }
  if (const double number = read_number(text); !std::isnan(number)) return number;
  static const Scale binary = Scale::binary();
  return (scale != nullptr ? *scale : binary).value_of_label(text).value_or(not_a_number);
}

void write_value(double value, const Scale& scale, std::string& out) {
  if (scale.kind() == Scale::Kind::ordinal) {
    write_id(scale.label_of(value), out);  // A label such as "++" is no formula either.
  } else {
    fmt::format_to(std::back_inserter(out), FMT_COMPILE("{}"), value);
  }
}

std::string not_a_value(std::string_view text, const Scale* scale) {
  if (text.empty()) return "the rating is empty (\"\")";
  if (scale != nullptr && scale->kind() == Scale::Kind::ordinal) {
    return fmt::format("{} is not a label of the scale {}", excerpt(text), scale->to_string());
  }
  return fmt::format("{} is not a number", excerpt(text));
}

std::optional<Time> read_time(std::string_view text) {
  Time time = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), time);
  if (error != std::errc()) return {};
  const std::string_view rest(end, text.end());
  if (!rest.empty() && !is_fraction(rest)) return {};
  if (time > latest_time) time /= milliseconds_per_second;
  if (time > latest_time) return {};
  return time;
}

void write_time(Time time, std::string& out) { out += fmt::format_int(time).c_str(); }

std::string_view read_id(std::string_view text) {
  if (text.starts_with('\'') && resembles_formula(text)) text.remove_prefix(1);
  return text;
}

void write_id(std::string_view id, std::string& out) {
  if (resembles_formula(id)) {
    write_text(fmt::format("'{}", id), out);
  } else {
    write_text(id, out);
  }
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::string excerpt(std::span<const std::string_view> fields) {
  return excerpt(fmt::to_string(fmt::join(fields, ",")));
}

}  // namespace cairn::files

namespace cairn {

double parse_value(std::string_view text, const Scale& scale) {
  if (const double value = files::read_value(text, &scale); !std::isnan(value)) return value;
  throw Error(ErrorKind::invalid_input, files::not_a_value(text, &scale));
}

}  // namespace cairn
