#include "storage/catalog/condition.hpp"

#include "storage/catalog/fields.hpp"

#include <cairn/error.hpp>
#include <cairn/ratings.hpp>

#include <fmt/format.h>
#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace cairn::storage {
namespace {

constexpr std::string_view signs = "=!<>";

[[noreturn]] void refuse(std::string_view text, std::string_view cause) {
  throw Error(ErrorKind::invalid_input,
              fmt::format("the condition \"{}\" {}; write it like price<20, brand=Acme|Bolt or "
                          "tag!=sale",
                          text, cause));
}

// Splits at each bar. A backslash makes a bar, a sign or another backslash part of the value.
std::vector<std::string> split_values(std::string_view text) {
  constexpr std::string_view escapable = "|\\=!<>";
  std::vector<std::string> values(1);
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '|') {
      values.emplace_back();
      continue;
    }
    if (text[at] == '\\' && text.find_first_of(escapable, at + 1) == at + 1) ++at;
    values.back() += text[at];
  }
  for (std::string& value : values) boost::trim(value);
  return values;
}

bool has_bare_sign(std::string_view values) {
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (values[at] == '\\') {
      ++at;
    } else if (values[at] == '=' || values[at] == '<' || values[at] == '>') {
      return true;
    }
  }
  return false;
}

}  // namespace

std::string column_named(std::string_view name) {
  const std::string trimmed = boost::trim_copy(std::string(name));
  return trimmed == "tags" ? "tag" : trimmed;
}

Condition Condition::parse(std::string_view text) {
  struct Comparison {
    std::string_view sign;
    unsigned accepted;
  };
  // Longer signs come first, so that they are found first.
  constexpr std::array<Comparison, 6> comparisons{{{"!=", equal},
                                                   {"<=", less | equal},
                                                   {">=", greater | equal},
                                                   {"=", equal},
                                                   {"<", less},
                                                   {">", greater}}};
  constexpr std::size_t longest = 4 * max_id_bytes;
  if (text.size() > longest) {
    throw Error(ErrorKind::invalid_input,
                fmt::format("a condition has {} bytes; the limit is {}", text.size(), longest));
  }
  const std::size_t at = std::min(text.find_first_of(signs), text.size());
  const auto* const comparison = std::ranges::find_if(
      comparisons, [&](const Comparison& one) { return text.substr(at).starts_with(one.sign); });
  if (comparison == comparisons.end()) refuse(text, "has none of =, !=, <, <=, > and >=");

  Condition condition;
  condition.column_ = column_named(text.substr(0, at));
  condition.accepted_ = comparison->accepted;
  condition.is_negated_ = comparison->sign == "!=";
  if (condition.column_.empty()) refuse(text, "names no column");
  const std::string_view values = text.substr(at + comparison->sign.size());
  if (has_bare_sign(values)) {
    refuse(text, "has a second comparison (a sign within a value needs a \\ before it)");
  }
  for (std::string& value : split_values(values)) {
    if (value.empty()) refuse(text, "lacks a value");
    condition.values_.push_back(condition.is_about_tags() ? std::move(value) : parse_field(value));
  }
  if (condition.accepted_ != equal) {
    if (condition.is_about_tags()) refuse(text, "orders tags, which take only = and !=");
    if (condition.values_.size() > 1) refuse(text, "has several values, which needs = or !=");
  }
  return condition;
}

Condition Condition::has_tag(std::string tag) {
  Condition condition;
  condition.column_ = "tag";
  condition.values_.emplace_back(std::move(tag));
  return condition;
}

std::string Condition::key() const {
  std::string key = fmt::format("{}={}", column_, accepted_);
  for (const FieldValue& value : values_) {
    const std::string text = to_string(value);
    key += fmt::format(" {} {} {}", value.index(), text.size(), text);
  }
  return key;
}

template <class Stored, class Value>
bool Condition::compares(const Value& value) const {
  return std::ranges::any_of(values_, [&](const FieldValue& any) {
    const Stored* const wanted = std::get_if<Stored>(&any);
    if (wanted == nullptr) return false;
    if (accepted_ == equal) return value == *wanted;
    return (accepted_ & (value < *wanted ? less : value == *wanted ? equal : greater)) != 0;
  });
}

bool Condition::holds_for(double number) const { return compares<double>(number); }
bool Condition::holds_for(std::string_view text) const { return compares<std::string>(text); }

bool Condition::accepts(const CatalogEntry& entry) const {
  const auto holds = [&](const FieldValue& value) {
    const double number = number_of(value);
    return is_about_tags() || std::isnan(number) ? holds_for(std::get<std::string>(value))
                                                 : holds_for(number);
  };
  return std::ranges::any_of(values_in(entry, column_), holds) != is_negated_;
}

}  // namespace cairn::storage
