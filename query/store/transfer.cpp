// Imports files into a Store, and exports its ratings.

#include <cairn/files.hpp>

#include "query/store/inputs/resumption.hpp"
#include "storage/bulk/staged_ratings.hpp"
#include "storage/files/csv_writer.hpp"
#include "storage/files/row_reader.hpp"
#include "storage/write/checks.hpp"

#include <utility>

namespace cairn {
namespace {

using Paths = std::span<const std::filesystem::path>;

/// Reads files into one Bulk, for a store that may not exist yet.
class Import {
 public:
  Import(const Store* store, std::optional<Scale> scale, Paths paths, const FileFormat& format)
      : store_(store),
        format_(format),
        scale_(!scale && format.adds() ? Scale::counts() : std::move(scale)),
        bulk_(format.adds() ? Bulk::of_events() : Bulk(scale_)),
        staged_(storage::StagedRatings::of(bulk_)) {
    if (format.adds()) storage::check_summable(*scale_);
    staged_.keeps_timed = true;
    for (const auto& path : paths) files_.push_back(read(path));
    if (scale_) return;
    scale_ = bulk_.scale();
    for (const FileSummary& file : files_) {
      if (file.rows > 0) files::require_ratings(file, *scale_);
    }
  }

  [[nodiscard]] const Scale& scale() const { return *scale_; }

  /// With no store, it only says what would be loaded.
  ImportSummary load_into(Store* store) && {
    ImportSummary summary{.files = std::move(files_),
                          .load = {.rows = bulk_.size()},
                          .scale = *scale_,
                          .users = staged_.ids.users.size(),
                          .items = staged_.ids.items.size()};
    if (store != nullptr) summary.load = store->load(std::move(bulk_));
    return summary;
  }

 private:
  FileSummary read(const std::filesystem::path& path) {
    const files::Input input{.file = path, .format = format_, .scale = scale_ ? &*scale_ : nullptr};
    files::RowReader reader(input);
    const auto stage = [&](const Row& row) {
      if (files::adds_nothing(row, format_)) return;
      staged_.add(row.user, row.item, row.value, row.time, row.nanoseconds);
    };
    if (!format_.adds()) {
      FileSummary file = reader.visit_all(stage);
      if (reader.has_amounts())
        staged_.repeat_refusal = files::repeated_amounts(file.columns).at(file.name);
      return file;
    }
    const auto position = [&](std::string_view source) -> std::optional<Position> {
      const auto pending = staged_.positions.find(source);
      if (pending != staged_.positions.end()) return pending->second;
      return store_ != nullptr ? store_->position(source) : std::nullopt;
    };
    query::Resumption resumption({.position = position, .apply = stage}, path, "", format_,
                                 *scale_);
    FileSummary file =
        reader.visit_all([&](const Row& row) { resumption.take(row, reader.text()); });
    resumption.finish();
    file.counted_before = resumption.resumed() - (resumption.completed_row() ? 1 : 0);
    for (const auto& [source, reached] : resumption.positions())
      staged_.positions[source] = reached;
    return file;
  }

  const Store* store_;
  const FileFormat& format_;
  std::optional<Scale> scale_;
  Bulk bulk_;
  storage::StagedRatings& staged_;
  std::vector<FileSummary> files_;
};

}  // namespace

ImportSummary import_files(Store& store, Paths files, const FileFormat& format) {
  return Import(&store, store.scale(), files, format).load_into(format.dry_run ? nullptr : &store);
}

ImportSummary import_files(const std::filesystem::path& folder, Paths files,
                           const OpenOptions& options, const FileFormat& format) {
  OpenOptions opening = options;
  if (options.mode != OpenMode::create_if_missing || Store::exists(folder)) {
    if (format.dry_run) opening.mode = OpenMode::read_only;
    Store store = Store::open(folder, opening);
    return import_files(store, files, format);
  }
  Import import(nullptr, options.scale, files, format);
  opening.scale = import.scale();
  std::optional<Store> store;
  if (!format.dry_run) store.emplace(Store::open(folder, opening));
  ImportSummary summary = std::move(import).load_into(store ? &*store : nullptr);
  summary.scale_inferred = !options.scale;
  return summary;
}

void export_csv(const Store& store, std::ostream& out) {
  files::CsvWriter writer(store.scale(), out);
  store.all_ratings(
      [&](std::string_view /*user*/, const std::vector<Rating>& list) { writer.write(list); });
  writer.flush();
}

}  // namespace cairn
