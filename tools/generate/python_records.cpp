#include "tools/generate/generate.hpp"
#include "tools/wire/results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <map>
#include <set>
#include <variant>

namespace cairn::generate {
namespace {

/// Defines each class when it is first mentioned, and so after the classes that it mentions itself.
class Classes {
 public:
  template <class Value>
  std::string type_of() {
    if constexpr (std::is_arithmetic_v<Value>) {
      return std::same_as<Value, bool> ? "bool" : std::integral<Value> ? "int" : "float";
    } else if constexpr (wire::Optional<Value>) {
      return type_of<typename Value::value_type>() + " | None";
    } else if constexpr (wire::Vector<Value>) {
      return "list[" + type_of<typename Value::value_type>() + "]";
    } else if constexpr (requires { typename Value::mapped_type; }) {
      return "dict[str, " + type_of<typename Value::mapped_type>() + "]";
    } else if constexpr (requires(Value value) { value.valueless_by_exception(); }) {
      return union_of(static_cast<const Value*>(nullptr));
    } else if constexpr (wire::Described<Value>) {
      return define<Value>();
    } else {
      return std::string(name_of(static_cast<const Value*>(nullptr)));
    }
  }

  std::set<std::string_view> names;
  std::string definitions;

 private:
  static std::string_view name_of(const std::string* /*any*/) { return "str"; }
  static std::string_view name_of(const Column* /*any*/) { return "str"; }
  static std::string_view name_of(const std::filesystem::path* /*any*/) { return "Path"; }
  static std::string_view name_of(const Source* /*any*/) { return "Source"; }
  static std::string_view name_of(const Scale* /*any*/) { return "Scale"; }
  static std::string_view name_of(const Rule* /*any*/) { return "Rule"; }

  template <class... Held>
  std::string union_of(const std::variant<Held...>* /*any*/) {
    return fmt::to_string(fmt::join(std::vector{type_of<Held>()...}, " | "));
  }

  template <class Result>
  std::string define() {
    // The fields that tools/python/records.hpp does not convert by their C++ type alone.
    static const std::map<std::string_view, std::string> special = {
        {"because", "Explanation | None"},
        {"Position.fingerprint", "bytes"},
        {"Covariances.values", "list[list[float]]"}};
    const std::string name(wire::caption<Result>.name());
    if (!names.insert(wire::caption<Result>.name()).second) return name;
    std::string text = fmt::format("\n\nclass {}(NamedTuple):\n    \"\"\"{}\"\"\"\n\n", name,
                                   wire::caption<Result>.help);
    boost::mp11::mp_for_each<wire::Fields<Result>>([&]<class Field>(Field /*descriptor*/) {
      std::string type = type_of<wire::TypeOf<Result, Field>>();
      for (const std::string& key : {std::string(Field::name), name + "." + Field::name}) {
        if (special.contains(key)) type = special.at(key);
      }
      text += fmt::format("    {}: {}\n", Field::name, type);
    });
    definitions += text;
    return name;
  }
};

}  // namespace

std::string python_records() {
  Classes classes;
  boost::mp11::mp_for_each<boost::mp11::mp_transform<std::type_identity, wire::Results>>(
      [&]<class Result>(std::type_identity<Result> /*type*/) { classes.type_of<Result>(); });
  std::vector<std::string_view> sources;
  for (const options::Choice& source : options::source_choices()) sources.push_back(source.name);
  return fmt::format(R"("""Results, as named tuples."""

# Generated from tools/wire/results.hpp. CONTRIBUTING.md says how to change it.

from pathlib import Path
from typing import Literal, NamedTuple

from ._native import Scale
from ._options import Rule

__all__ = [
    "{}",
]

Source = Literal["{}"]
{})",
                     fmt::join(classes.names, "\",\n    \""), fmt::join(sources, "\", \""),
                     classes.definitions);
}

}  // namespace cairn::generate
