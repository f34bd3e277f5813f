#include "storage/catalog/fields.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace cairn {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

double parse_number(std::string_view text) {
  const std::string_view unsigned_part = text.substr(text.starts_with('-') ? 1 : 0);
  const auto whole_digits = static_cast<std::size_t>(
      std::ranges::find_if_not(unsigned_part, absl::ascii_isdigit) - unsigned_part.begin());
  if (whole_digits > std::numeric_limits<double>::digits10 ||
      (whole_digits > 1 && unsigned_part.starts_with('0'))) {
    return not_a_number;
  }
  // Programs write an exponent with a sign or after a point. 12E3 is more likely a product's code.
  if (whole_digits == unsigned_part.find_first_of("eE") &&
      unsigned_part.find_first_of("+-") == std::string_view::npos) {
    return not_a_number;
  }
  double number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_number =
      fault == std::errc() && end == text.data() + text.size() && std::isfinite(number);
  return is_number ? number : not_a_number;
}

}  // namespace

FieldValue parse_field(std::string_view text) {
  const double number = parse_number(text);
  return std::isnan(number) ? FieldValue(std::string(text)) : FieldValue(number);
}

std::string to_string(const FieldValue& value) {
  return std::visit([](const auto& held) { return fmt::to_string(held); }, value);
}

double storage::number_of(const FieldValue& value) {
  const double* const number = std::get_if<double>(&value);
  return number != nullptr ? *number : parse_number(std::get<std::string>(value));
}

bool storage::is_field_name(std::string_view name) {
  constexpr std::array<std::string_view, 5> taken{"item", "title", "tag", "tags", "hidden"};
  return !name.empty() && name.find_first_of("=!<>") == std::string_view::npos &&
         !name.starts_with(' ') && !name.ends_with(' ') &&
         std::ranges::find(taken, name) == taken.end();
}

std::vector<FieldValue> storage::values_in(const CatalogEntry& entry, const std::string& column) {
  if (column == "tag") return {entry.tags.begin(), entry.tags.end()};
  if (column == "title" && !entry.title.empty()) return {entry.title};
  const auto field = entry.fields.find(column);
  if (field == entry.fields.end()) return {};
  return {field->second};
}

}  // namespace cairn
