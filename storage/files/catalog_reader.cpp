// Turns records into catalogue entries.

#include <cairn/files.hpp>

#include "storage/catalog/fields.hpp"
#include "storage/files/ids.hpp"
#include "storage/files/table.hpp"
#include "storage/write/checks.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>

namespace cairn {
namespace files {
namespace {

/// The first of "|", ";" and "," that the sample's tags hold.
std::string tag_separator(const Input& input, Sample rows, std::optional<std::size_t> column) {
  if (!input.format.tag_separator.empty()) return input.format.tag_separator;
  for (const char* separator : {"|", ";", ","}) {
    const auto holds_it = [&](std::string_view cell) {
      return cell.find(separator) != std::string_view::npos;
    };
    if (column && any(rows, *column, holds_it)) return separator;
  }
  return "|";
}

/// Whether a column with no role is kept under its name. One that the format skips is not.
bool is_field(std::span<const std::string> header, std::size_t at, const FileFormat& format) {
  return at < header.size() && at >= format.columns.size() && storage::is_field_name(header[at]) &&
         !header[at].starts_with("Unnamed: ");
}

std::vector<std::string> split_tags(std::string_view cell, const std::string& separator) {
  // pandas saves a list as Python prints it: ['Action', 'Comedy'].
  const bool is_list = cell == "[]" || (cell.ends_with(']') && cell.find_first_of("'\"") == 1 &&
                                        cell.starts_with('['));
  const std::string text(is_list ? cell.substr(1, cell.size() - 2) : cell);
  std::vector<std::string> tags;
  for (const auto part : absl::StrSplit(text, is_list ? "," : separator)) {
    std::string_view tag = trimmed({part.data(), part.size()});
    if (is_list && tag.find_first_of("'\"") == 0) tag.remove_prefix(1);
    if (is_list && (tag.ends_with('\'') || tag.ends_with('"'))) tag.remove_suffix(1);
    if (!tag.empty()) tags.emplace_back(tag);
  }
  return tags;
}

void read_cells(Fields cells, const RecordReader& records, const FileSummary& summary,
                const std::string& separator, const FileFormat& format, CatalogUpdate& update) {
  for (std::size_t at = 0; at < std::min(summary.columns.size(), cells.size()); ++at) {
    const Column role = summary.columns[at];
    const std::string_view cell = cells[at];
    const bool is_nested = records.is_json() && cell == nested_json;
    // What a JSON object leaves out stays as it was.
    if (records.omits(at)) continue;
    if (role != Column::skip && is_nested) {
      throw records.fault(fmt::format("{} holds an object, not text", excerpt(records.keys()[at])));
    }
    if (role == Column::title) update.title = cell;
    if (role == Column::tags) update.tags = split_tags(cell, separator);
    if (role == Column::skip && is_field(summary.header, at, format)) {
      const bool is_kept = !is_null(cell) && !is_nested && cell.size() <= max_id_bytes;
      update.fields[summary.header[at]] = parse_field(is_kept ? cell : "");
    }
  }
  try {
    storage::check_update(update);
  } catch (const Error& error) {
    throw records.fault(fmt::format("{}, in {}", error.cause(), excerpt(cells)));
  }
}

}  // namespace
}  // namespace files

FileSummary read_catalog(const std::filesystem::path& file, Batch& batch,
                         const FileFormat& format) {
  const files::Input input{.file = file, .format = format, .content = files::Content::catalog};
  files::Table table(input);
  FileSummary& summary = table.summary();
  const files::RecordReader& records = table.records();
  const files::Sample sample = table.layout().rows;
  const std::size_t item_at = files::position_of(Column::item, summary.columns).value_or(0);
  const files::IdReader ids(input, records, sample, item_at);
  const std::string separator =
      files::tag_separator(input, sample, files::position_of(Column::tags, summary.columns));
  table.each_record([&] {
    const files::Fields cells = table.cells();
    CatalogUpdate update{.item = std::string(ids.read(cells[item_at]))};
    if (format.skip_missing_ids && ids.is_missing(cells[item_at])) {
      ++summary.rows;
      ++summary.skipped;
      return;
    }
    if (update.item.empty()) {
      const Error error = ids.why_not(cells[item_at]);
      throw records.fault(error.cause(), error.remedies());
    }
    files::read_cells(cells, records, summary, separator, format, update);
    batch.update(std::move(update));
    ++summary.rows;
  });
  return summary;
}

}  // namespace cairn
