#include "tools/python/cancelling.hpp"

#include "tools/python/handle.hpp"

#include <algorithm>

namespace cairn::python {

CancelOptions cancel_options() {
  // Not a static with an initialiser: an import lets go of the GIL, and the two locks could cross.
  static py::handle variable;
  if (!variable) {
    variable = py::object(py::module_::import("cairn._timeout").attr("deadline")).release();
  }
  PyObject* value = nullptr;
  if (PyContextVar_Get(variable.ptr(), nullptr, &value) != 0) throw py::error_already_set();
  const auto deadline = py::reinterpret_steal<py::object>(value);

  CancelOptions options{.poll = [] { Callbacks().enter([] {}); }};
  if (!deadline.is_none()) {
    const auto now = py::module_::import("time").attr("monotonic")().cast<double>();
    options.timeout = std::chrono::duration<double>(std::max(0.0, deadline.cast<double>() - now));
  }
  return options;
}

}  // namespace cairn::python
