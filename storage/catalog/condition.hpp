#pragma once

#include <cairn/catalog.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::storage {

/// A test of one column of the catalogue, such as price<20 or brand=Acme|Bolt.
///
/// Numbers compare with numbers, and text compares with text bytewise, which orders ISO dates. An
/// item with no value in the column passes only `!=`.
class Condition {
 public:
  /// Throws invalid_input, saying what is wrong with the text.
  static Condition parse(std::string_view text);
  static Condition has_tag(std::string tag);

  [[nodiscard]] const std::string& column() const { return column_; }
  [[nodiscard]] bool is_about_tags() const { return column_ == "tag"; }
  /// `!=` is the negation of `=`. Only accepts(entry) applies the negation.
  [[nodiscard]] bool is_negated() const { return is_negated_; }
  /// The values, of which any one will do. Tags are always text.
  [[nodiscard]] const std::vector<FieldValue>& values() const { return values_; }
  /// Equal for conditions that hold for the same values.
  [[nodiscard]] std::string key() const;

  [[nodiscard]] bool holds_for(double number) const;
  [[nodiscard]] bool holds_for(std::string_view text) const;
  [[nodiscard]] bool accepts(const CatalogEntry& entry) const;

 private:
  /// A comparison is the set of outcomes that it accepts.
  enum Outcome : std::uint8_t { less = 1, equal = 2, greater = 4 };

  template <class Stored, class Value>
  [[nodiscard]] bool compares(const Value& value) const;

  std::string column_;
  unsigned accepted_ = equal;
  bool is_negated_ = false;
  std::vector<FieldValue> values_;
};

/// The name by which conditions and caps know a column.
std::string column_named(std::string_view name);

}  // namespace cairn::storage
