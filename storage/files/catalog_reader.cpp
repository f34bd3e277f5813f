// Turns records into catalogue entries.

#include <cairn/files.hpp>

#include "storage/files/cells.hpp"
#include "storage/files/table.hpp"
#include "storage/write/checks.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

namespace cairn {
namespace files {
namespace {

std::vector<std::string> split_tags(const std::string& text) {
  std::vector<std::string> tags;
  for (const auto tag : absl::StrSplit(text, '|', absl::SkipWhitespace())) {
    tags.emplace_back(absl::StripAsciiWhitespace(tag));
  }
  return tags;
}

CatalogEntry read_entry(Table& table) {
  const Fields fields = table.cells();
  const RecordReader& records = table.records();
  const auto& columns = table.summary().columns;
  CatalogEntry entry;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    if (columns[at] == Column::skip) continue;
    if (records.is_json() && fields[at] == nested_json) {
      throw records.fault(fmt::format("{} holds an object, not text", excerpt(records.keys()[at])));
    }
    if (columns[at] == Column::item)
      entry.item = records.is_json() ? fields[at] : read_id(fields[at]);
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
  const files::Input input{.file = file, .format = format, .content = files::Content::catalog};
  files::Table table(input);
  table.each_record([&] {
    CatalogEntry entry = files::read_entry(table);
    batch.describe(entry.item, std::move(entry.title), std::move(entry.tags));
    ++table.summary().rows;
  });
  return table.summary();
}

}  // namespace cairn
