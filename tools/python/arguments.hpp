#pragma once

#include "tools/python/gil.hpp"

#include <cairn/error.hpp>
#include <cairn/store.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// Converts Python objects to the library's arguments. `what` names the argument in an error
// message.

namespace cairn::python {

/// An error of the bindings themselves, which has no ErrorKind. `type` names its class in
/// cairn._errors.
struct BindingError : std::runtime_error {
  BindingError(const char* name, const std::string& message) : runtime_error(message), type(name) {}
  const char* type;
};

[[noreturn]] void refuse(const std::string& message);
[[noreturn]] void refuse_type(std::string_view what, std::string_view expected, py::handle given);

/// Runs `work`. If it throws, place() is put before the message, as in "row 3: ...".
template <class Place, class Work>
auto with_place(const Place& place, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw error.at(place());
  } catch (const BindingError& fault) {
    throw BindingError(fault.type, std::string(place()) + ": " + fault.what());
  }
}

template <class Work>
auto in_row(std::size_t row, const Work& work) {
  return with_place([row] { return "row " + std::to_string(row); }, work);
}

bool is_bool(py::handle object);
bool flag_of(py::handle object, std::string_view what);
std::uint64_t whole_of(py::handle object, std::string_view what);
double number_of(py::handle object, std::string_view what);
/// The view is valid for as long as the object lives.
std::string_view text_of(py::handle object, std::string_view what);
std::filesystem::path path_of(py::handle object);
/// Returns true for a callable and false for None, and raises for anything else.
bool callable_or_none(py::handle object, std::string_view what);
/// Accepts any iterable except a string, which would be taken as a list of its letters.
py::list list_of(py::handle object, std::string_view what);

/// A string, or an integer as its decimal string.
std::string id_of(py::handle object, std::string_view what);
inline std::string user_of(py::handle object) { return id_of(object, "the user id"); }
inline std::string item_of(py::handle object) { return id_of(object, "the item id"); }
std::vector<std::string> ids_of(py::handle object, std::string_view what);

/// A rating as it was given: none, a number, or a label that only a scale can read.
class Value {
 public:
  explicit Value(py::handle object);
  [[nodiscard]] bool given() const { return !std::holds_alternative<std::monostate>(value_); }
  [[nodiscard]] double on(const Scale& scale) const;

 private:
  std::variant<std::monostate, double, std::string> value_;
};

/// Epoch seconds, or NaN for a missing time: None, NaN or NaT.
double seconds_of(py::handle object);
std::optional<Time> time_at(double seconds);
inline std::optional<Time> time_of(py::handle object) { return time_at(seconds_of(object)); }

/// From a Scale, its text, or None.
std::optional<Scale> scale_of(py::handle object);

/// A user's id, or a visitor's ratings as a dict or a list.
class TargetArgument {
 public:
  explicit TargetArgument(py::handle object);
  /// The result points into this object. It can be called without the GIL.
  Target target(const Store& store);

 private:
  std::optional<std::string> user_;
  Profile profile_;
  std::vector<Value> values_;
};

}  // namespace cairn::python
