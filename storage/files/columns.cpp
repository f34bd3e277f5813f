#include "storage/files/columns.hpp"

#include "storage/files/cells.hpp"
#include "storage/files/record_reader.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

namespace cairn::files {
namespace {

constexpr std::array usual_order = {Column::user, Column::item, Column::rating, Column::time};
constexpr std::string_view ask_for_columns =
    "name the columns in order with --columns, as in --columns user,item,rating,-";

struct UsualNames {
  Column column;
  const char* names;
};
constexpr std::array<UsualNames, 4> usual_names = {{
    {.column = Column::user, .names = "user uid username customer visitor member reviewer"},
    {.column = Column::item, .names = "item iid movie film product book isbn asin sku song track"},
    {.column = Column::rating, .names = "rating ratings bookrating score value stars"},
    {.column = Column::time, .names = "time timestamp ts date datetime ratedat createdat"},
}};

// Case, punctuation and a closing "id" do not count: "User-ID" is "user".
Column column_named(std::string_view heading) {
  std::string name = absl::AsciiStrToLower(std::string(heading));
  std::erase_if(name, [](unsigned char byte) { return absl::ascii_ispunct(byte) || byte == ' '; });
  for (const auto& [column, names] : usual_names) {
    for (const auto usual : absl::StrSplit(names, ' ')) {
      if (name == usual || name == std::string(usual) + "id") return column;
    }
  }
  return Column::skip;
}

bool is_header(Fields fields, const Scale* scale, std::span<const Column> given) {
  if (std::ranges::any_of(fields, [](auto field) { return !std::isnan(read_number(field)); })) {
    return false;
  }
  const auto known = std::ranges::count_if(
      fields, [](std::string_view field) { return column_named(field) != Column::skip; });
  if (known >= 2) return true;
  if (std::ranges::any_of(fields,
                          [&](auto field) { return !std::isnan(read_value(field, scale)); })) {
    return false;
  }
  if (given.empty()) return known > 0;
  // Columns are given when their names are unusual, so any word in place of a number will do.
  const auto numeric = position_of(Column::rating, given)
                           .value_or(position_of(Column::time, given).value_or(fields.size()));
  return numeric < fields.size() && !fields[numeric].empty();
}

// Dropping a column of values would silently turn ratings into unary data.
void take_unnamed_rating(const RecordReader& records, std::vector<Column>& columns) {
  std::vector<std::size_t> unknown;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const bool is_row_index = at == 0 && records.fields()[at].empty();
    if (columns[at] == Column::skip && !is_row_index) unknown.push_back(at);
  }
  if (unknown.size() > 1) {
    throw records.fault(fmt::format("cannot tell which column is the rating; {}", ask_for_columns));
  }
  if (!unknown.empty()) columns[unknown.front()] = Column::rating;
}

std::vector<Column> columns_by_name(const RecordReader& records, Content content) {
  std::vector<Column> columns;
  for (const std::string_view heading : records.fields()) columns.push_back(column_named(heading));
  if (content == Content::ratings && !position_of(Column::rating, columns) &&
      position_of(Column::user, columns) && position_of(Column::item, columns)) {
    take_unnamed_rating(records, columns);
  }
  return columns;
}

std::vector<Column> columns_by_position(const RecordReader& records) {
  const std::size_t width = records.fields().size();
  if (width > usual_order.size()) {
    throw records.fault(fmt::format("{} columns and no header; {}", width, ask_for_columns));
  }
  const auto columns = std::span(usual_order).first(width);
  return {columns.begin(), columns.end()};
}

/// What stops these columns from making ratings, if anything does.
std::optional<std::string> flaw_in(std::span<const Column> columns) {
  for (const Column column : usual_order) {
    const auto count = std::ranges::count(columns, column);
    if (count > 1) return fmt::format("more than one {} column", name_of(column));
    if (count == 0 && (column == Column::user || column == Column::item)) {
      return fmt::format("no {} column", name_of(column));
    }
  }
  return {};
}

}  // namespace

FileSummary recognise_columns(const RecordReader& records, Content content, const Scale* scale,
                              const FileFormat& format) {
  const Fields fields = records.fields();
  if (fields.size() == 1) {
    throw records.fault(fmt::format(
        "{} is a single column, not a user and an item; name the separator with --separator",
        excerpt(fields.front())));
  }
  if (format.columns.size() > fields.size()) {
    throw records.fault(fmt::format("--columns names {} columns, but the row has {}",
                                    format.columns.size(), fields.size()));
  }

  FileSummary file{.name = records.name(), .columns = format.columns};
  if (format.header.value_or(is_header(fields, scale, format.columns))) {
    file.header.assign(fields.begin(), fields.end());
  }
  if (file.columns.empty()) {
    file.columns =
        file.header.empty() ? columns_by_position(records) : columns_by_name(records, content);
  }
  file.columns.resize(fields.size(), Column::skip);
  if (content == Content::pairs) {
    std::ranges::replace(file.columns, Column::rating, Column::skip);
    std::ranges::replace(file.columns, Column::time, Column::skip);
  }
  if (const auto flaw = flaw_in(file.columns)) {
    throw records.fault(fmt::format("{} in {}; {}", *flaw, excerpt(fields), ask_for_columns));
  }
  return file;
}

void require_ratings(const FileSummary& file, const Scale& scale) {
  if (scale.kind() == Scale::Kind::unary) return;
  if (file.columns.empty() || position_of(Column::rating, file.columns)) return;
  throw Error(ErrorKind::invalid_input,
              fmt::format("{} has no rating column, which the scale {} needs; {}", file.name,
                          scale.to_string(), ask_for_columns));
}

std::optional<std::size_t> position_of(Column column, std::span<const Column> columns) {
  const auto found = std::ranges::find(columns, column);
  if (found == columns.end()) return {};
  return static_cast<std::size_t>(found - columns.begin());
}

}  // namespace cairn::files

namespace cairn {

std::string_view name_of(Column column) {
  constexpr std::array<std::string_view, 5> names = {"-", "user", "item", "rating", "time"};
  return names.at(static_cast<std::size_t>(column));
}

std::vector<Column> parse_columns(std::string_view text) {
  const std::vector<std::string> names = absl::StrSplit(std::string(text), ',');
  std::vector<Column> columns;
  for (const std::string& name : names) {
    columns.push_back(files::column_named(name));
    if (columns.back() == Column::skip && name != name_of(Column::skip)) {
      throw Error(ErrorKind::invalid_input,
                  fmt::format("{} is not user, item, rating, time or -", files::excerpt(name)));
    }
  }
  if (const auto flaw = files::flaw_in(columns)) {
    throw Error(ErrorKind::invalid_input, fmt::format("{} in {}", *flaw, files::excerpt(text)));
  }
  return columns;
}

}  // namespace cairn
