#include "tools/python/records.hpp"

#include "tools/python/keywords.hpp"

#include <stdexcept>

namespace cairn::python {
namespace {

py::object owned(PyObject* result) {
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

PyTypeObject* record_type(const std::string& name, std::size_t fields) {
  py::object type = py::module_::import("cairn._records").attr(name.c_str());
  if (py::len(type.attr("_fields")) != fields) {
    throw std::logic_error(name + " has other fields in Python than in C++; build `generate`");
  }
  return reinterpret_cast<PyTypeObject*>(type.release().ptr());
}

}  // namespace

py::object make_record(PyTypeObject*& type, std::string_view name,
                       std::span<const py::object> fields) {
  if (type == nullptr) type = record_type(std::string(name), fields.size());
  const py::tuple values(fields.size());
  for (Py_ssize_t at = 0; const py::object& field : fields) {
    PyTuple_SetItem(values.ptr(), at++, field.inc_ref().ptr());
  }
  // tuple.__new__ skips the class's own, which is written in Python.
  return owned(PyTuple_Type.tp_new(type, owned(PyTuple_Pack(1, values.ptr())).ptr(), nullptr));
}

py::object plain_value(const std::string& text) {
  return owned(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

py::object plain_value(const std::filesystem::path& path) {
  return py::module_::import("pathlib").attr("Path")(
      owned(PyUnicode_DecodeFSDefault(path.c_str())));
}

py::object plain_value(Source source) {
  // Every answer has one, so the strings are made once and never freed.
  static std::vector<py::handle> names(options::source_choices().size());
  py::handle& name = names.at(static_cast<std::size_t>(source));
  if (!name) name = py::cast(options::name_of(source)).release();
  return py::reinterpret_borrow<py::object>(name);
}

py::object plain_value(Column column) { return py::cast(cairn::name_of(column)); }
py::object plain_value(const Rule& rule) { return keywords_of(rule); }

py::object plain_value(const Scale& scale) {
  return py::cast(scale, py::return_value_policy::copy);
}

py::object plain_value(const Position& position) {
  return record_of<Position>(
      std::array<py::object, 2>{to_python(position.offset), py::bytes(position.fingerprint)});
}

py::object plain_value(const Covariances& covariances) {
  py::list rows;
  const auto width = std::ssize(covariances.ids);
  for (auto row = covariances.values.begin(); row != covariances.values.end(); row += width) {
    rows.append(to_python(std::vector(row, row + width)));
  }
  return record_of<Covariances>(std::array<py::object, 2>{to_python(covariances.ids), rows});
}

}  // namespace cairn::python
