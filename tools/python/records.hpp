#pragma once

#include "tools/python/gil.hpp"

#include <cairn/files.hpp>

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

// The library's results as the named tuples of cairn._records.

namespace cairn::python {

template <class Number>
  requires std::is_arithmetic_v<Number>
py::object to_python(Number number) {
  return py::cast(number);
}
inline py::object to_python(const py::object& object) { return object; }
/// Bytes that are not UTF-8, as a path or a bad row may hold, are shown as escapes.
py::object to_python(const std::string& text);
py::object to_python(const std::filesystem::path& path);
py::object to_python(Source source);
py::object to_python(Column column);
py::object to_python(const Scale& scale);
py::object to_python(const Rule& rule);

/// `because` is None unless the answer was `explained`.
py::object to_python(const Pick& pick, bool explained);
py::object to_python(const Prospect& prospect, bool explained);
py::object to_python(const Neighbor& neighbor, bool explained);
py::object to_python(const Estimate& estimate, bool explained);
py::object to_python(const Trace& trace, bool explained);
py::object to_python(const Trace::Case& match, bool explained);
py::object to_python(const Trace::Entity& entity);
py::object to_python(const Trace::Terms& terms);
py::object to_python(const Explanation& explanation);
py::object to_python(const Explanation::Part& part);

py::object to_python(const Rating& rating);
py::object to_python(const Position& position);
py::object to_python(const CatalogEntry& entry);
py::object to_python(const Stats& stats);
py::object to_python(const Stats::Level& level);
py::object to_python(const ModelSummary& summary);
py::object to_python(const Covariances& covariances);

py::object to_python(const LoadSummary& summary);
py::object to_python(const FileSummary& summary);
py::object to_python(const ImportSummary& summary);
py::object to_python(const IngestSummary& summary);
py::object to_python(const Verification& verification);
py::object to_python(const RepairReport& report);
py::object to_python(const RepairReport::Loss& loss);

py::object to_python(const Accuracy& accuracy);
py::object to_python(const Scorecard& scorecard);
py::object to_python(const Evaluation::AtK& at_k);
py::object to_python(const Settings& settings);
py::object to_python(const Tuning::Trial& trial);
py::object to_python(const Tuning::Outcome& outcome);

template <class Value>
py::object to_python(const std::optional<Value>& value) {
  return value ? to_python(*value) : py::none();
}

template <class Entry, class... Extra>
py::object to_python(const std::vector<Entry>& entries, Extra... extra) {
  py::list list(entries.size());
  Py_ssize_t at = 0;
  for (const Entry& entry : entries) {
    PyObject* converted = to_python(entry, extra...).release().ptr();
    PyList_SetItem(list.ptr(), at++, converted);
  }
  return list;
}

}  // namespace cairn::python
