#include "storage/files/values.hpp"

#include "storage/files/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace cairn::files {
namespace {

double read_either(std::string_view text) { return read_number(with_decimal_point(text)); }

/// Whether the mark could be grouping thousands, as in 1,234.
bool resembles_thousands(std::string_view text, char mark) {
  constexpr std::size_t group = 3;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t at = text.find(mark);
  return at >= 1 && at <= group && text.size() == at + 1 + group && !text.starts_with('0');
}

}  // namespace

ValueReader::ValueReader(const Scale* scale, const FileFormat& format, std::string_view separator)
    : scale_(scale),
      format_(&format),
      commas_allowed_(format.decimal_comma || separator != ","),
      commas_known_(format.decimal_comma) {}

double ValueReader::read(std::string_view text) {
  constexpr double nothing = std::numeric_limits<double>::quiet_NaN();
  const double value = read_value(text, scale_);
  if (!std::isnan(value)) return commas_known_ && resembles_thousands(text, '.') ? nothing : value;
  if (in_doubt(text)) return nothing;
  const double number = read_either(text);
  commas_known_ = commas_known_ || !std::isnan(number);
  return number;
}

bool ValueReader::in_doubt(std::string_view text) const {
  return !commas_known_ && !std::isnan(read_either(text)) &&
         (!commas_allowed_ || resembles_thousands(text, ','));
}

std::string ValueReader::why_not(std::string_view text) const {
  if (in_doubt(text)) {
    return fmt::format(
        "{} is not a number unless its comma is a decimal mark; if it is, give "
        "--decimal-comma, and if it groups thousands, remove it",
        excerpt(text));
  }
  if (!std::isnan(read_number(text))) {
    return fmt::format(
        "the point in {} may group thousands, as this file has decimal commas; "
        "write the number without it",
        excerpt(text));
  }
  return not_a_value(text, scale_);
}

bool ValueReader::is_missing(std::string_view text) const {
  return std::ranges::any_of(format_->missing, [&](const std::string& gap) {
    return gap == text || read_number(gap) == read_either(text);
  });
}

}  // namespace cairn::files
