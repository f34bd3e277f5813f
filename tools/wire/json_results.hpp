#pragma once

#include "tools/wire/json_writer.hpp"
#include "tools/wire/results.hpp"
#include "tools/wire/rules.hpp"

#include <filesystem>
#include <ranges>
#include <string>
#include <variant>

// Any of the library's results as JSON.

namespace cairn::wire {

template <class Value>
void write_json(const Value& value, JsonWriter& json);

/// Writes a result's fields into an object that is already open, beside any others.
void write_members(const Described auto& result, JsonWriter& json) {
  for_each_key(result,
               [&](std::string_view key, const auto& value) { write_json(value, json.key(key)); });
}

template <class Value>
void write_json(const Value& value, JsonWriter& json) {
  if constexpr (Described<Value>) {
    json.object([&] { write_members(value, json); });
  } else if constexpr (Optional<Value>) {
    value ? write_json(*value, json) : json.raw("null");
  } else if constexpr (Vector<Value>) {
    json.array([&] {
      for (const auto& element : value) write_json(element, json);
    });
  } else if constexpr (requires { typename Value::mapped_type; }) {
    json.object([&] {
      for (const auto& [key, element] : value) write_json(element, json.key(key));
    });
  } else if constexpr (requires { value.valueless_by_exception(); }) {
    std::visit([&](const auto& held) { write_json(held, json); }, value);
  } else if constexpr (std::same_as<Value, Rule>) {
    json.object([&] { write_options(options::rule_options(), value, json); });
  } else if constexpr (std::same_as<Value, ListOptions>) {
    json.object([&] { write_options(options::list_options(), value, json); });
  } else if constexpr (std::same_as<Value, Source>) {
    json.value(options::name_of(value));
  } else if constexpr (std::same_as<Value, std::filesystem::path>) {
    json.value(value.native());
  } else {
    json.value(value);
  }
}

std::string as_json(const auto& value) {
  std::string text;
  JsonWriter json(text);
  write_json(value, json);
  return text;
}

}  // namespace cairn::wire
