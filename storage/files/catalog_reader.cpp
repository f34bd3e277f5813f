// Turns records into catalogue entries.

#include <cairn/files.hpp>

#include "storage/checks.hpp"
#include "storage/files/cells.hpp"
#include "storage/files/columns.hpp"
#include "storage/files/record_reader.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

namespace cairn {
namespace files {
namespace {

// Any text passes for an id and a title, so a caption above the header would go unnoticed.
constexpr std::uint64_t most_caption_rows = 10;

std::vector<std::string> split_tags(const std::string& text) {
  std::vector<std::string> tags;
  for (const auto tag : absl::StrSplit(text, '|', absl::SkipWhitespace())) {
    tags.emplace_back(absl::StripAsciiWhitespace(tag));
  }
  return tags;
}

CatalogEntry read_entry(const RecordReader& records, std::span<const Column> columns) {
  const Fields fields = records.fields_of(columns.size());
  CatalogEntry entry;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    if (columns[at] == Column::item) entry.item = read_id(fields[at]);
    if (columns[at] == Column::title) entry.title = fields[at];
    if (columns[at] == Column::tags) entry.tags = split_tags(std::string(fields[at]));
  }
  try {
    storage::check_entry(entry);
  } catch (const Error& error) {
    throw records.fault(fmt::format("{}, in {}", error.what(), excerpt(fields)));
  }
  return entry;
}

}  // namespace
}  // namespace files

FileSummary read_catalog(const std::filesystem::path& file, Batch& batch,
                         const FileFormat& format) {
  files::RecordReader records(file, format, {}, files::Cells::prose);
  if (!records.next()) return {.name = records.name()};
  FileSummary summary = files::recognise_catalog_columns(records, format);
  for (bool on_row = summary.header.empty() || records.next(); on_row; on_row = records.next()) {
    if (!format.header && summary.rows < files::most_caption_rows &&
        files::is_catalog_header(records.fields())) {
      throw records.fault("the header must be the first row; remove those above it");
    }
    CatalogEntry entry = files::read_entry(records, summary.columns);
    batch.describe(entry.item, std::move(entry.title), std::move(entry.tags));
    ++summary.rows;
  }
  return summary;
}

}  // namespace cairn
