// Import, ingest and export.

#include "tools/python/arguments.hpp"
#include "tools/python/handle.hpp"
#include "tools/python/keywords.hpp"
#include "tools/python/records.hpp"
#include "tools/python/tables.hpp"

#include <cerrno>
#include <fstream>
#include <future>
#include <optional>
#include <system_error>
#include <thread>

namespace cairn::python {
namespace {

using py::literals::operator""_a;

/// A frame among `files` is written to `frame`, which must outlive the paths.
std::vector<std::filesystem::path> paths_of(py::handle files, FileFormat& format,
                                            std::optional<TableFile>& frame) {
  if (is_frame(files)) return {frame.emplace(files, format).path()};
  if (PyUnicode_Check(files.ptr()) || py::hasattr(files, "__fspath__")) return {path_of(files)};
  std::vector<std::filesystem::path> paths;
  for (const py::handle file : list_of(files, "files")) paths.push_back(path_of(file));
  return paths;
}

py::object import_into(Handle& handle, py::handle files, const py::kwargs& keywords) {
  Callbacks callbacks;
  FileFormat format = format_of(keywords, callbacks);
  std::optional<TableFile> frame;
  const auto paths = paths_of(files, format, frame);
  return to_python(handle.run([&](Store& store) { return import_files(store, paths, format); }));
}

py::object import_at(py::handle path, py::handle files, py::handle scale,
                     const py::kwargs& keywords) {
  OpenOptions options = take_open_options(keywords);
  options.scale = scale_of(scale);
  Callbacks callbacks;
  FileFormat format = format_of(keywords, callbacks);
  std::optional<TableFile> frame;
  return to_python(without_gil([&, folder = path_of(path), paths = paths_of(files, format, frame)] {
    return import_files(folder, paths, options, format);
  }));
}

/// Ingests on another thread, since a wait on a silent pipe ends only by the stop token.
IngestSummary ingest_until(Store& store, const std::filesystem::path& file, IngestOptions options,
                           const std::function<bool()>& should_stop) {
  std::promise<IngestSummary> outcome;
  auto summary = outcome.get_future();
  // If should_stop throws, the thread's destructor stops it and waits.
  std::jthread reader([&](std::stop_token stop) {
    options.stop = std::move(stop);
    try {
      outcome.set_value(ingest(store, file, options));
    } catch (...) {
      outcome.set_exception(std::current_exception());
    }
  });
  while (summary.wait_for(Callbacks::poll_interval) != std::future_status::ready) {
    if (should_stop()) reader.request_stop();
  }
  return summary.get();
}

py::object ingest_file(Handle& handle, py::handle path, py::handle source, py::handle batch_rows,
                       py::handle on_durable, py::handle stop, const py::kwargs& keywords) {
  Callbacks callbacks;
  IngestOptions options{.source = std::string(text_of(source, "source")),
                        .format = format_of(keywords, callbacks),
                        .batch_rows = whole_of(batch_rows, "batch_rows")};
  if (callable_or_none(on_durable, "on_durable")) {
    options.on_durable = [&](std::uint64_t rows) { callbacks.enter([&] { on_durable(rows); }); };
  }
  if (!stop.is_none() && !py::hasattr(stop, "is_set")) refuse_type("stop", "an Event", stop);
  const auto should_stop = [&] {
    return callbacks.enter(
        [&] { return handle.closed() || (!stop.is_none() && py::bool_(stop.attr("is_set")())); });
  };
  return to_python(handle.run([&, file = path_of(path)](Store& store) {
    return ingest_until(store, file, options, should_stop);
  }));
}

void export_file(Handle& handle, py::handle path, py::handle user, py::handle item) {
  if (!user.is_none() && !item.is_none()) refuse("export takes a user or an item, not both");
  const auto by = user.is_none() ? std::nullopt : std::optional(user_of(user));
  const auto of = item.is_none() ? std::nullopt : std::optional(item_of(item));
  handle.run([&, file = path_of(path)](const Store& open) {
    const Store store = open.snapshot();
    std::ofstream out(file, std::ios::binary);
    const auto require_written = [&] {
      if (out) return;
      const std::string cause = std::generic_category().message(errno);
      throw Error(ErrorKind::io, "cannot write " + file.string() + ": " + cause);
    };
    require_written();
    if (by || of) {
      export_csv(by ? store.ratings_by(*by) : store.ratings_of(*of), store.scale(), out);
    } else {
      export_csv(store, out);
    }
    out.close();
    require_written();
  });
}

}  // namespace

void bind_files(py::module_& module, StoreClass& store) {
  const py::none none;
  module.def("import_files", import_at, "path"_a, "files"_a, "scale"_a = none,
             "Loads files into a store that need not exist yet. A new one can infer its scale.");
  store
      .def("import_files", import_into, "files"_a,
           "Loads files or a pandas or polars frame: all of it or, after any fault, none.")
      .def("ingest", ingest_file, "file"_a, py::kw_only(), "source"_a = "",
           "batch_rows"_a = IngestOptions().batch_rows, "on_durable"_a = none, "stop"_a = none,
           "Streams rows in from a file or a pipe. With a source, a rerun resumes.")
      .def("export", export_file, "file"_a, py::kw_only(), "user"_a = none, "item"_a = none,
           "Writes a CSV file of every rating, or of one user's or item's.");
}

}  // namespace cairn::python
