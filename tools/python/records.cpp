#include "tools/python/records.hpp"

#include "tools/python/keywords.hpp"

#include <cairn/options.hpp>

#include <array>

namespace cairn::python {
namespace {

py::object owned(PyObject* result) {
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

PyTypeObject* record_type(const char* name, std::size_t fields) {
  py::object type = py::module_::import("cairn._records").attr(name);
  if (py::len(type.attr("_fields")) != fields) {
    throw std::logic_error(std::string(name) + " has other fields in Python than in C++");
  }
  return reinterpret_cast<PyTypeObject*>(type.release().ptr());
}

/// Fields come in the order of the Python class. `Result` gives each class a cache of its own.
template <class Result, class... Fields>
py::object record(const char* name, const Fields&... fields) {
  // Not initialised in place: an import can yield the GIL, and would deadlock on the static's lock.
  static PyTypeObject* type = nullptr;
  if (type == nullptr) type = record_type(name, sizeof...(fields));
  const py::object values = owned(PyTuple_Pack(sizeof...(fields), to_python(fields).ptr()...));
  // tuple.__new__ skips the class's own, which is written in Python.
  return owned(PyTuple_Type.tp_new(type, owned(PyTuple_Pack(1, values.ptr())).ptr(), nullptr));
}

py::object because(const auto& answer, bool explained) {
  return explained ? to_python(answer.because) : py::none();
}

}  // namespace

py::object to_python(const std::string& text) {
  return owned(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

py::object to_python(const std::filesystem::path& path) {
  return py::module_::import("pathlib").attr("Path")(
      owned(PyUnicode_DecodeFSDefault(path.c_str())));
}

py::object to_python(Source source) {
  static std::array<py::handle, 3> names;
  py::handle& name = names.at(static_cast<std::size_t>(source));
  if (!name) name = py::cast(options::name_of(source)).release();
  return py::reinterpret_borrow<py::object>(name);
}

py::object to_python(Column column) { return py::cast(cairn::name_of(column)); }
py::object to_python(const Scale& scale) { return py::cast(scale, py::return_value_policy::copy); }
py::object to_python(const Rule& rule) { return keywords_of(rule); }

py::object to_python(const Pick& pick, bool explained) {
  return record<Pick>("Pick", pick.item, pick.score, pick.source, pick.lag,
                      because(pick, explained));
}

py::object to_python(const Prospect& prospect, bool explained) {
  return record<Prospect>("Prospect", prospect.user, prospect.score, prospect.source, prospect.lag,
                          because(prospect, explained));
}

py::object to_python(const Neighbor& neighbor, bool explained) {
  return record<Neighbor>("Neighbor", neighbor.id, neighbor.similarity, neighbor.common,
                          neighbor.lag, because(neighbor, explained));
}

py::object to_python(const Estimate& estimate, bool explained) {
  return record<Estimate>("Estimate", estimate.value, estimate.neighbors, estimate.source,
                          estimate.lag, because(estimate, explained));
}

py::object to_python(const Trace& trace, bool explained) {
  return record<Trace>("Trace", trace.entities, to_python(trace.cases, explained));
}

py::object to_python(const Trace::Case& match, bool explained) {
  return record<Trace::Case>("Case", to_python(match.neighbor, explained), match.sums,
                             match.entities);
}

py::object to_python(const Trace::Entity& entity) {
  return record<Trace::Entity>("Entity", entity.item, entity.terms, entity.cases, entity.initial);
}

py::object to_python(const Trace::Terms& terms) {
  return record<Trace::Terms>("Terms", terms.xy, terms.x, terms.y, terms.xx, terms.yy);
}

py::object to_python(const Explanation& explanation) {
  return record<Explanation>("Explanation", explanation.parts, explanation.remainder);
}

py::object to_python(const Explanation::Part& part) {
  return record<Explanation::Part>("Part", part.id, part.is_user, part.amount);
}

py::object to_python(const Rating& rating) {
  return record<Rating>("Rating", rating.user, rating.item, rating.value, rating.time);
}

py::object to_python(const Position& position) {
  return record<Position>("Position", position.offset, py::bytes(position.fingerprint));
}

py::object to_python(const CatalogEntry& entry) {
  return record<CatalogEntry>("CatalogEntry", entry.item, entry.title, entry.tags, entry.hidden);
}

py::object to_python(const Stats& stats) {
  return record<Stats>("Stats", stats.users, stats.items, stats.ratings, stats.entities,
                       stats.histogram, stats.head_items, stats.lone_items, stats.disk_bytes,
                       stats.cache_bytes);
}

py::object to_python(const Stats::Level& level) {
  return record<Stats::Level>("Level", level.value, level.ratings);
}

py::object to_python(const ModelSummary& summary) {
  return record<ModelSummary>("ModelSummary", summary.groups, summary.dimensions, summary.bytes);
}

py::object to_python(const Covariances& covariances) {
  py::list rows;
  const auto width = std::ssize(covariances.ids);
  for (auto row = covariances.values.begin(); row != covariances.values.end(); row += width) {
    rows.append(to_python(std::vector(row, row + width)));
  }
  return record<Covariances>("Covariances", covariances.ids, rows);
}

py::object to_python(const LoadSummary& summary) {
  return record<LoadSummary>("LoadSummary", summary.rows, summary.added, summary.replaced,
                             summary.outdated);
}

py::object to_python(const FileSummary& summary) {
  return record<FileSummary>("FileSummary", summary.name, summary.columns, summary.header,
                             summary.rows, summary.skipped, summary.held_back, summary.bad,
                             summary.faults, summary.title_rows, summary.matrix);
}

py::object to_python(const ImportSummary& summary) {
  return record<ImportSummary>("ImportSummary", summary.files, summary.load, summary.scale,
                               summary.scale_inferred);
}

py::object to_python(const IngestSummary& summary) {
  return record<IngestSummary>("IngestSummary", summary.file, summary.durable, summary.resumed,
                               summary.completed_row, summary.stopped);
}

py::object to_python(const Verification& verification) {
  return record<Verification>("Verification", verification.sound(), verification.ratings,
                              verification.faults);
}

py::object to_python(const RepairReport& report) {
  return record<RepairReport>(
      "RepairReport", report.complete(), report.ratings, report.ratings_before, report.lost_commits,
      report.lost, report.rebuilt_users, report.placeholders, report.notes, report.damaged_files);
}

py::object to_python(const RepairReport::Loss& loss) {
  return record<RepairReport::Loss>("Loss", loss.user, loss.ratings);
}

py::object to_python(const Accuracy& accuracy) {
  return record<Accuracy>("Accuracy", accuracy.rmse, accuracy.mae, accuracy.ndcg,
                          accuracy.precision, accuracy.recall, accuracy.coverage);
}

py::object to_python(const Scorecard& scorecard) {
  return record<Scorecard>("Scorecard", scorecard.name, scorecard.all, scorecard.head,
                           scorecard.tail);
}

py::object to_python(const Evaluation::AtK& at_k) {
  return record<Evaluation::AtK>("AtK", at_k.k, at_k.accuracy);
}

py::object to_python(const Settings& settings) {
  return record<Settings>("Settings", settings.lists, settings.ratings);
}

py::object to_python(const Tuning::Trial& trial) {
  return record<Tuning::Trial>("Trial", trial.rule, trial.score, trial.seconds);
}

py::object to_python(const Tuning::Outcome& outcome) {
  return record<Tuning::Outcome>("Outcome", outcome.trials, outcome.best, outcome.current_score,
                                 outcome.best_score, outcome.improved);
}

}  // namespace cairn::python
