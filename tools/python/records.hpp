#pragma once

#include "tools/python/gil.hpp"
#include "tools/wire/results.hpp"

#include <array>
#include <filesystem>
#include <span>
#include <string>
#include <type_traits>
#include <variant>

// Any of the library's results as Python objects. A struct that tools/wire/results.hpp describes
// becomes the named tuple of the same name in cairn._records.

namespace cairn::python {

/// Whether an answer's `because` is an Explanation, or None as none was asked for.
enum class Explained : bool { no, yes };

/// Bytes that are not UTF-8, as a path or a bad row may hold, are shown as escapes.
py::object plain_value(const std::string& text);
py::object plain_value(const std::filesystem::path& path);
py::object plain_value(Source source);
py::object plain_value(Column column);
py::object plain_value(const Scale& scale);
py::object plain_value(const Rule& rule);
// A field of these two has a type of its own in Python: bytes, and a list of rows.
py::object plain_value(const Position& position);
py::object plain_value(const Covariances& covariances);

/// `type` is null at first, and then remembers the class.
py::object make_record(PyTypeObject*& type, std::string_view name,
                       std::span<const py::object> fields);

template <wire::Described Result>
py::object record_of(std::span<const py::object> fields) {
  // Not initialised in place: an import can yield the GIL, and would deadlock on the static's lock.
  static PyTypeObject* type = nullptr;
  return make_record(type, wire::caption<Result>.name(), fields);
}

template <class Value>
py::object to_python(const Value& value, Explained explained = Explained::yes) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return py::cast(value);
  } else if constexpr (wire::Optional<Value>) {
    return value ? to_python(*value, explained) : py::none();
  } else if constexpr (wire::Vector<Value>) {
    py::list list(value.size());
    for (Py_ssize_t at = 0; const auto& entry : value) {
      PyList_SetItem(list.ptr(), at++, to_python(entry, explained).release().ptr());
    }
    return list;
  } else if constexpr (requires { typename Value::mapped_type; }) {
    py::dict dict;
    for (const auto& [key, entry] : value) dict[to_python(key)] = to_python(entry, explained);
    return dict;
  } else if constexpr (requires { value.valueless_by_exception(); }) {
    return std::visit([&](const auto& held) { return to_python(held, explained); }, value);
  } else if constexpr (requires { plain_value(value); }) {
    return plain_value(value);
  } else {
    if (std::same_as<Value, Explanation> && explained == Explained::no) return py::none();
    std::array<py::object, boost::mp11::mp_size<wire::Fields<Value>>::value> fields;
    auto next = fields.begin();
    wire::for_each_field(value, [&](std::string_view /*name*/, const auto& field) {
      *next++ = to_python(field, explained);
    });
    return record_of<Value>(fields);
  }
}

/// For the answers of a query under this rule.
py::object to_python(const auto& answers, const Rule& rule) {
  return to_python(answers, Explained{rule.explains()});
}

}  // namespace cairn::python
