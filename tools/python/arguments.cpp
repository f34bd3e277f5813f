#include "tools/python/arguments.hpp"

#include <cairn/files.hpp>

#include <cmath>
#include <limits>

namespace cairn::python {
namespace {

std::string_view type_name(py::handle object) { return Py_TYPE(object.ptr())->tp_name; }

py::object checked(PyObject* result) {
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

/// Null unless the object is an integer, of Python or of NumPy.
py::object integer_of(py::handle object) {
  if (PyIndex_Check(object.ptr()) == 0 || is_bool(object)) return {};
  auto integer = py::reinterpret_steal<py::object>(PyNumber_Index(object.ptr()));
  // An array has __index__ too, but refuses.
  if (!integer) PyErr_Clear();
  return integer;
}

std::string described(py::handle object) {
  if (object.is_none()) return "None";
  const py::object brief = py::module_::import("reprlib").attr("repr")(object);
  return std::string(type_name(object)) + " " + std::string(py::str(brief));
}

bool is_sequence(py::handle object) {
  return py::isinstance<py::list>(object) || py::isinstance<py::tuple>(object);
}

}  // namespace

void refuse(const std::string& message) { throw Error(ErrorKind::invalid_input, message); }

void refuse_type(std::string_view what, std::string_view expected, py::handle given) {
  throw BindingError("InvalidTypeError", std::string(what) + " must be " + std::string(expected) +
                                             ", not " + described(given));
}

bool is_bool(py::handle object) {
  return PyBool_Check(object.ptr()) || type_name(object).starts_with("numpy.bool");
}

bool flag_of(py::handle object, std::string_view what) {
  if (!is_bool(object)) refuse_type(what, "True or False", object);
  return PyObject_IsTrue(object.ptr()) == 1;
}

std::uint64_t whole_of(py::handle object, std::string_view what) {
  const py::object integer = integer_of(object);
  if (!integer) refuse_type(what, "an int", object);
  const std::uint64_t whole = PyLong_AsUnsignedLongLong(integer.ptr());
  if (PyErr_Occurred() == nullptr) return whole;
  PyErr_Clear();
  refuse(std::string(what) + " must be from 0 to 2^64 - 1, not " + described(object));
}

double number_of(py::handle object, std::string_view what) {
  const double number = PyFloat_AsDouble(object.ptr());
  if (number != -1 || PyErr_Occurred() == nullptr) return number;
  PyErr_Clear();
  refuse_type(what, "a number that a float can hold", object);
}

std::string_view text_of(py::handle object, std::string_view what) {
  if (!PyUnicode_Check(object.ptr())) refuse_type(what, "a str", object);
  Py_ssize_t size = 0;
  const char* text = PyUnicode_AsUTF8AndSize(object.ptr(), &size);
  if (text != nullptr) return {text, static_cast<std::size_t>(size)};
  PyErr_Clear();
  refuse(std::string(what) + " is not UTF-8: it holds a lone surrogate");
}

std::filesystem::path path_of(py::handle object) {
  PyObject* bytes = nullptr;
  if (PyUnicode_FSConverter(object.ptr(), static_cast<void*>(&bytes)) == 0) {
    throw py::error_already_set();
  }
  return std::string(py::reinterpret_steal<py::bytes>(bytes));
}

bool callable_or_none(py::handle object, std::string_view what) {
  if (object.is_none()) return false;
  if (PyCallable_Check(object.ptr()) == 0) refuse_type(what, "callable", object);
  return true;
}

py::list list_of(py::handle object, std::string_view what) {
  if (PyUnicode_Check(object.ptr()) || PyBytes_Check(object.ptr()) ||
      !py::isinstance<py::iterable>(object)) {
    refuse_type(what, "a list", object);
  }
  return checked(PySequence_List(object.ptr()));
}

std::string id_of(py::handle object, std::string_view what) {
  if (PyUnicode_Check(object.ptr())) return std::string(text_of(object, what));
  const py::object integer = integer_of(object);
  if (!integer) refuse_type(what, "a str or an int", object);
  int overflow = 0;
  const long long small = PyLong_AsLongLongAndOverflow(integer.ptr(), &overflow);
  return overflow == 0 ? std::to_string(small) : std::string(py::str(integer));
}

std::vector<std::string> ids_of(py::handle object, std::string_view what) {
  const std::string each = "each of " + std::string(what);
  std::vector<std::string> ids;
  for (const py::handle id : list_of(object, what)) ids.push_back(id_of(id, each));
  return ids;
}

Value::Value(py::handle object) {
  if (PyUnicode_Check(object.ptr())) {
    value_ = std::string(text_of(object, "the rating"));
  } else if (!object.is_none()) {
    value_ = number_of(object, "the rating");
  }
}

double Value::on(const Scale& scale) const {
  if (const auto* number = std::get_if<double>(&value_)) return *number;
  if (const auto* label = std::get_if<std::string>(&value_)) return parse_value(*label, scale);
  if (scale.kind() == Scale::Kind::unary) return 1;
  refuse("the rating is missing, and the scale " + scale.to_string() + " needs one");
}

double seconds_of(py::handle object) {
  if (object.is_none()) return std::numeric_limits<double>::quiet_NaN();
  if (PyLong_CheckExact(object.ptr()) || PyFloat_Check(object.ptr())) {
    return number_of(object, "the time");
  }
  const py::object seconds = py::module_::import("cairn._columns").attr("seconds")(object);
  if (seconds.is_none()) refuse_type("the time", "epoch seconds or a datetime", object);
  return number_of(seconds, "the time");
}

std::optional<Time> time_at(double seconds) {
  if (std::isnan(seconds)) return {};
  // The library checks the range of years, but first the number must fit in a Time.
  if (std::abs(seconds) >= 0x1p63) refuse("the time is not in the years 1 to 9999");
  return static_cast<Time>(std::floor(seconds));
}

std::optional<Scale> scale_of(py::handle object) {
  if (object.is_none()) return {};
  if (py::isinstance<Scale>(object)) return object.cast<Scale>();
  if (!PyUnicode_Check(object.ptr())) refuse_type("scale", "a Scale or a str like '1:5'", object);
  return Scale::parse(text_of(object, "scale"));
}

TargetArgument::TargetArgument(py::handle object) {
  const bool is_dict = py::isinstance<py::dict>(object);
  if (!is_dict && !is_sequence(object) && !PyAnySet_Check(object.ptr())) {
    user_ = user_of(object);
    return;
  }
  const py::list entries =
      is_dict ? py::list(checked(PyDict_Items(object.ptr()))) : list_of(object, "a profile");
  for (const py::handle entry : entries) {
    const py::list pair = is_sequence(entry) ? list_of(entry, "an entry")
                                             : py::list(py::make_tuple(entry, py::none()));
    if (pair.size() != 2 && (pair.size() != 3 || is_dict)) {
      refuse_type("an entry of a profile", "an item or (item, value) or (item, value, time)",
                  entry);
    }
    profile_.push_back({item_of(pair[0]), {}, pair.size() == 3 ? time_of(pair[2]) : std::nullopt});
    values_.emplace_back(pair[1]);
  }
}

Target TargetArgument::target(const Store& store) {
  if (user_) return *user_;
  const Scale scale = store.scale();
  for (std::size_t at = 0; at < profile_.size(); ++at) {
    if (values_[at].given()) profile_[at].value = values_[at].on(scale);
  }
  return profile_;
}

}  // namespace cairn::python
