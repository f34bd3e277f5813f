#pragma once

#include "tools/python/arguments.hpp"

#include <filesystem>
#include <string>

namespace cairn::python {

inline bool is_frame(py::handle table) {
  return py::module_::import("cairn._frames").attr("is_frame")(table).cast<bool>();
}

/// A path, or a pandas or polars frame, as a file for the reader. It must be destroyed under the
/// GIL.
class TableFile {
 public:
  /// For a frame, it also tells `format` what need not be recognised.
  TableFile(py::handle table, FileFormat& format) {
    if (!is_frame(table)) {
      path_ = path_of(table);
      return;
    }
    file_ = py::module_::import("cairn._frames").attr("as_csv")(table);
    path_ = "/proc/self/fd/" + std::string(py::str(file_.attr("fileno")()));
    format.name = "the frame";
    format.separator = ",";
    format.header = true;
  }
  TableFile(TableFile&&) = delete;
  TableFile& operator=(TableFile&&) = delete;
  TableFile(const TableFile&) = delete;
  TableFile& operator=(const TableFile&) = delete;
  ~TableFile() {
    // Python warns of a file that is dropped while open. An error in closing this one is harmless.
    const py::error_scope pending;
    if (file_) Py_XDECREF(PyObject_CallMethod(file_.ptr(), "close", nullptr));
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  py::object file_;
  std::filesystem::path path_;
};

}  // namespace cairn::python
