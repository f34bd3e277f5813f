#pragma once

#include <cairn/options.hpp>

#include <fmt/format.h>

#include <type_traits>
#include <utility>

/// Makes the rows of the option tables. The type of a row's field decides how it is read and
/// written.
// They are not part of the API, although they share its namespace.
#pragma GCC visibility push(hidden)
namespace cairn::options {

/// Each of these throws invalid_input unless the text is a value of the option.
const std::string& only_text(const Description& option, const Texts& texts);
std::uint64_t read_count(const Description& option, std::string_view text);
double read_number(const Description& option, std::string_view text);
int read_choice(const Description& option, std::string_view text);
/// Throws invalid_input if the value is none of the option's choices.
std::string_view choice_name(const Description& option, int value);

template <class Pointer>
struct Member;
template <class Class, class Field>
struct Member<Field Class::*> {
  using Owner = Class;
};
template <auto field>
using OwnerOf = typename Member<decltype(field)>::Owner;

/// The value of a field that is set, whether or not the field is an optional.
template <class Value>
Value value_of(const Value& field) {
  return field;
}
template <class Value>
Value value_of(const std::optional<Value>& field) {
  return field.value();  // NOLINT(*-unchecked-optional-access)
}
template <auto field>
using ValueOf = std::remove_cvref_t<decltype(value_of(std::declval<OwnerOf<field>>().*field))>;

template <auto field>
bool is_default(const OwnerOf<field>& owner) {
  static const auto usual = OwnerOf<field>().*field;
  return owner.*field == usual;
}

template <class Value>
constexpr Type type_for() {
  if (std::is_same_v<Value, bool>) return Type::flag;
  if (std::is_enum_v<Value>) return Type::choice;
  if (std::is_integral_v<Value>) return Type::count;
  if (std::is_floating_point_v<Value>) return Type::number;
  return std::is_same_v<Value, Texts> ? Type::list : Type::text;
}

template <class Value>
Value from_texts(const Description& option, const Texts& texts) {
  constexpr Type type = type_for<Value>();
  if constexpr (type == Type::list) {
    return texts;
  } else if constexpr (type == Type::flag) {
    return parse_flag(only_text(option, texts));
  } else if constexpr (type == Type::choice) {
    return static_cast<Value>(read_choice(option, only_text(option, texts)));
  } else if constexpr (type == Type::count) {
    return static_cast<Value>(read_count(option, only_text(option, texts)));
  } else if constexpr (type == Type::number) {
    return read_number(option, only_text(option, texts));
  } else {
    return only_text(option, texts);
  }
}

template <class Value>
Texts to_texts(const Description& option, const Value& value) {
  if constexpr (std::is_same_v<Value, Texts>) {
    return value;
  } else if constexpr (std::is_enum_v<Value>) {
    return {std::string(choice_name(option, static_cast<int>(value)))};
  } else {
    return {fmt::to_string(value)};
  }
}

/// The row for a field with a syntax of its own. `parse(option, texts)` returns the field's value,
/// and `print(option, value)` returns texts that parse() reads back. The description gives the
/// type.
template <auto field, auto parse, auto print>
Option<OwnerOf<field>> row(Description description) {
  using Owner = OwnerOf<field>;
  return {std::move(description),
          [](const Description& option, Owner& owner, const Texts& texts) {
            owner.*field = parse(option, texts);
          },
          [](const Description& option, const Owner& owner) -> std::optional<Texts> {
            if (is_default<field>(owner)) return {};
            return print(option, value_of(owner.*field));
          }};
}

/// The row for a field that is a bool, an enum, a number, a string or a vector of strings, or an
/// optional of one. A vector is a `list` unless the description says that it is `repeated`.
template <auto field>
Option<OwnerOf<field>> row(Description description) {
  using Value = ValueOf<field>;
  if (description.type != Type::repeated) description.type = type_for<Value>();
  return row<field, from_texts<Value>, to_texts<Value>>(std::move(description));
}

}  // namespace cairn::options
#pragma GCC visibility pop
