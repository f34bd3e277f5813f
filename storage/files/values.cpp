#include "storage/files/values.hpp"

#include "storage/files/ids.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

namespace cairn {
namespace files {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Whether the mark could be grouping thousands, as in 1,234.
bool resembles_thousands(std::string_view text, char mark) {
  constexpr std::size_t group = 3;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t at = text.find(mark);
  return at >= 1 && at <= group && text.size() == at + 1 + group && !text.starts_with('0');
}

double read_value(std::string_view text, const Scale* scale) {
  // An ordinal label may itself look like a number.
  if (scale != nullptr && scale->kind() == Scale::Kind::ordinal) {
    if (const auto value = scale->value_of_label(without_apostrophe(text))) return *value;
  }
  if (const double number = read_number(text); !std::isnan(number)) return number;
  static const Scale binary = Scale::binary();
  return (scale != nullptr ? *scale : binary).value_of_label(text).value_or(not_a_number);
}

std::string not_a_value(std::string_view text, const Scale* scale) {
  if (text.empty()) return "the rating is empty (\"\")";
  if (scale != nullptr && scale->kind() == Scale::Kind::ordinal) {
    return fmt::format("{} is not a label of the scale {}", excerpt(text), scale->to_string());
  }
  return fmt::format("{} is not a number", excerpt(text));
}

}  // namespace

ValueReader::ValueReader(const Input& input, std::string_view separator)
    : input_(input),
      commas_allowed_(input.format.decimal_comma || separator != ","),
      commas_known_(input.format.decimal_comma) {}

void ValueReader::learn(Sample rows, std::size_t column) {
  for (const SampleRow& row : rows) read(row[column]);
}

double ValueReader::read(std::string_view text) {
  const double value = read_value(text, input_.scale);
  if (!std::isnan(value))
    return commas_known_ && resembles_thousands(text, '.') ? not_a_number : value;
  if (in_doubt(text)) return not_a_number;
  commas_known_ = commas_known_ || is_number(text);
  return read_any_number(text);
}

bool ValueReader::in_doubt(std::string_view text) const {
  return !commas_known_ && is_number(text) && (!commas_allowed_ || resembles_thousands(text, ','));
}

Error ValueReader::why_not(std::string_view text) const {
  if (in_doubt(text)) {
    return invalid(fmt::format("{} is not a number unless its comma is a decimal mark; if it "
                               "groups thousands, remove it",
                               excerpt(text)),
                   {{"if it is a decimal mark", {{"decimal-comma", "true"}}}});
  }
  if (is_number(text)) {
    return invalid(
        fmt::format("the point in {} may group thousands, as this file has decimal commas; write "
                    "the number without it",
                    excerpt(text)));
  }
  if (text.empty() || !is_null(text)) return invalid(not_a_value(text, input_.scale));
  std::string missing(text);
  for (const std::string& gap : input_.format.missing) missing += "," + gap;
  return invalid(not_a_value(text, input_.scale),
                 {{"if it stands for no rating", {{"missing", missing}}}});
}

bool ValueReader::is_missing(std::string_view text) const {
  return std::ranges::any_of(input_.format.missing, [&](const std::string& gap) {
    // Whoever names a word for no rating means an empty cell too.
    return gap == text || (text.empty() && is_null(gap)) ||
           read_number(gap) == read_any_number(text);
  });
}

bool is_value(std::string_view text, const Scale* scale) {
  return is_number(text) || !std::isnan(read_value(text, scale));
}

void write_value(double value, const Scale& scale, std::string& out) {
  if (scale.kind() == Scale::Kind::ordinal) {
    write_id(scale.label_of(value), out);  // A label such as "++" is no formula either.
  } else {
    fmt::format_to(std::back_inserter(out), FMT_COMPILE("{}"), value);
  }
}

}  // namespace files

double parse_value(std::string_view text, const Scale& scale) {
  if (const double value = files::read_value(text, &scale); !std::isnan(value)) return value;
  throw files::invalid(files::not_a_value(text, &scale));
}

}  // namespace cairn
