// Moves ratings between files and a Store.

#include <cairn/files.hpp>

#include "storage/files/columns.hpp"
#include "storage/files/csv_writer.hpp"
#include "storage/write/checks.hpp"

#include <fmt/format.h>

#include <utility>

namespace cairn {
namespace {

using Paths = std::span<const std::filesystem::path>;

Bulk bulk_for(const std::optional<Scale>& scale, const FileFormat& format) {
  if (!format.adds()) return Bulk(scale);
  if (scale) storage::check_summable(*scale);
  return Bulk::of_events();
}

std::vector<FileSummary> read_all(Paths files, Bulk& bulk, const std::optional<Scale>& scale,
                                  const FileFormat& format) {
  std::vector<FileSummary> summaries;
  for (const auto& file : files) summaries.push_back(read_ratings(file, bulk, scale, format));
  return summaries;
}

Scale infer_scale(const Bulk& bulk, std::span<const FileSummary> summaries) {
  if (bulk.size() == 0) {
    for (const FileSummary& file : summaries) {
      if (file.bad > 0)
        throw Error(ErrorKind::invalid_input,
                    "every row is bad; the first is " + file.faults.front());
    }
    throw Error(ErrorKind::invalid_input,
                "the input holds no ratings to infer a scale from; name one with --scale");
  }
  Scale scale = bulk.scale();
  for (const FileSummary& file : summaries) files::require_ratings(file, scale);
  return scale;
}

}  // namespace

ImportSummary import_files(Store& store, Paths files, const FileFormat& format) {
  const Scale scale = store.scale();
  Bulk bulk = bulk_for(scale, format);
  auto summaries = read_all(files, bulk, scale, format);
  return {.files = std::move(summaries), .load = store.load(std::move(bulk)), .scale = scale};
}

ImportSummary import_files(const std::filesystem::path& folder, Paths files,
                           const OpenOptions& options, const FileFormat& format) {
  if (options.mode != OpenMode::create_if_missing || Store::exists(folder)) {
    Store store = Store::open(folder, options);
    return import_files(store, files, format);
  }
  OpenOptions creation = options;
  if (!creation.scale && format.adds()) creation.scale = Scale::counts();
  Bulk bulk = bulk_for(creation.scale, format);
  auto summaries = read_all(files, bulk, creation.scale, format);
  if (!creation.scale) creation.scale = infer_scale(bulk, summaries);
  Store store = Store::open(folder, creation);
  return {.files = std::move(summaries),
          .load = store.load(std::move(bulk)),
          .scale = store.scale(),
          .scale_inferred = !options.scale};
}

void export_csv(const Store& store, std::ostream& out) {
  files::CsvWriter writer(store.scale(), out);
  store.all_ratings(
      [&](std::string_view /*user*/, const std::vector<Rating>& list) { writer.write(list); });
  writer.flush();
}

}  // namespace cairn
