#include "storage/files/columns.hpp"

#include "storage/files/cells.hpp"
#include "storage/files/record_reader.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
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

// These words are too common as ids and headings to mean anything outside an event log.
constexpr std::array<UsualNames, 2> log_names = {{
    {.column = Column::event,
     .names = "event eventtype eventname action type behavior behaviour behaviortype interaction"},
    {.column = Column::rating,
     .names = "count counts n amount quantity qty weight plays playcount clicks views"},
}};
constexpr std::array<UsualNames, 3> catalog_names = {{
    {.column = Column::item, .names = "id"},
    {.column = Column::title,
     .names = "title name movietitle booktitle itemtitle itemname productname"},
    {.column = Column::tags, .names = "tags genres genre categories category"},
}};
// The early 1970s. No row of a log adds this much.
constexpr double least_epoch_time = 1e8;

// Case, punctuation and a closing "id" do not count: "User-ID" is "user".
Column column_named(std::string_view heading, std::span<const UsualNames> table = usual_names) {
  std::string name = absl::AsciiStrToLower(std::string(heading));
  std::erase_if(name, [](unsigned char byte) { return absl::ascii_ispunct(byte) || byte == ' '; });
  for (const auto& [column, names] : table) {
    for (const auto usual : absl::StrSplit(names, ' ')) {
      if (name == usual || name == std::string(usual) + "id") return column;
    }
  }
  return Column::skip;
}

Column log_column_named(std::string_view heading) {
  const Column column = column_named(heading);
  if (column != Column::skip || absl::EndsWithIgnoreCase(std::string(heading), "id")) return column;
  return column_named(heading, log_names);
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

std::vector<std::size_t> unknown_columns(const RecordReader& records,
                                         std::span<const Column> columns) {
  std::vector<std::size_t> unknown;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const bool is_row_index = at == 0 && records.fields()[at].empty();
    if (columns[at] == Column::skip && !is_row_index) unknown.push_back(at);
  }
  return unknown;
}

// Dropping a column of values would silently turn ratings into unary data.
void take_unnamed_rating(const RecordReader& records, std::vector<Column>& columns) {
  const auto unknown = unknown_columns(records, columns);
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

std::vector<Column> log_columns_by_name(const RecordReader& records, bool weighted) {
  std::vector<Column> columns;
  for (const std::string_view heading : records.fields()) {
    columns.push_back(log_column_named(heading));
  }
  const auto unknown = unknown_columns(records, columns);
  const bool has_event = position_of(Column::event, columns).has_value();
  if (weighted) {
    if (!has_event && unknown.size() == 1) columns[unknown.front()] = Column::event;
    return columns;
  }
  // It could as well be a session number as an amount.
  if (!has_event && !position_of(Column::rating, columns) && !unknown.empty()) {
    throw records.fault(fmt::format("cannot tell whether {} is an amount to add; {}",
                                    excerpt(records.fields()[unknown.front()]), ask_for_columns));
  }
  std::ranges::replace(columns, Column::event, Column::skip);
  return columns;
}

std::vector<Column> log_columns_by_position(const RecordReader& records, bool weighted) {
  std::vector<Column> columns = columns_by_position(records);
  const auto third = position_of(Column::rating, columns);
  if (!third) return columns;
  if (weighted) {
    columns[*third] = Column::event;
  } else if (read_number(records.fields()[*third]) >= least_epoch_time) {
    columns[*third] = Column::time;
  }
  return columns;
}

std::vector<Column> guess_columns(const RecordReader& records, Content content, bool has_header,
                                  const FileFormat& format) {
  if (!format.adds()) {
    return has_header ? columns_by_name(records, content) : columns_by_position(records);
  }
  const bool weighted = !format.weights.empty();
  return has_header ? log_columns_by_name(records, weighted)
                    : log_columns_by_position(records, weighted);
}

bool describes_items(std::span<const Column> columns) {
  return position_of(Column::title, columns) || position_of(Column::tags, columns);
}

// "genre_id" names no tags.
std::vector<Column> catalog_columns_by_name(Fields headings) {
  std::vector<Column> columns;
  for (const std::string_view heading : headings) {
    const bool is_id = absl::EndsWithIgnoreCase(std::string(heading), "id");
    const Column column = column_named(heading, catalog_names);
    columns.push_back(is_id && column != Column::item ? Column::skip : column);
    if (column_named(heading) == Column::item) columns.back() = Column::item;
  }
  return columns;
}

/// What stops these columns from making ratings, or a catalogue, if anything does.
std::optional<std::string> flaw_in(std::span<const Column> columns, bool is_catalog = false) {
  if (is_catalog && !describes_items(columns)) return "no title or tags column";
  for (const Column column : {Column::user, Column::item, Column::rating, Column::time,
                              Column::event, Column::title, Column::tags}) {
    const auto count = std::ranges::count(columns, column);
    if (count > 1) return fmt::format("more than one {} column", name_of(column));
    if (count == 0 && ((column == Column::user && !is_catalog) || column == Column::item)) {
      return fmt::format("no {} column", name_of(column));
    }
  }
  return {};
}

void check_width(const RecordReader& records, const FileFormat& format, std::string_view needed) {
  const Fields fields = records.fields();
  if (fields.size() == 1) {
    throw records.fault(
        fmt::format("{} is a single column, not {}; name the separator with --separator",
                    excerpt(fields.front()), needed));
  }
  if (format.columns.size() > fields.size()) {
    throw records.fault(fmt::format("--columns names {} columns, but the row has {}",
                                    format.columns.size(), fields.size()));
  }
}

}  // namespace

bool is_catalog_header(Fields fields) {
  const std::vector<Column> named = catalog_columns_by_name(fields);
  return position_of(Column::item, named) && describes_items(named);
}

FileSummary recognise_catalog_columns(const RecordReader& records, const FileFormat& format) {
  constexpr std::string_view advice =
      "name the columns in order with --columns, as in --columns item,title,-,tags";
  check_width(records, format, "an item and a title");
  const Fields fields = records.fields();
  const std::vector<Column> named = catalog_columns_by_name(fields);
  const bool has_names =
      (position_of(Column::item, named) || describes_items(named)) &&
      std::ranges::all_of(fields, [](auto field) { return std::isnan(read_number(field)); });

  FileSummary file{.name = records.name(), .columns = format.columns};
  if (format.header.value_or(has_names)) {
    file.header.assign(fields.begin(), fields.end());
    if (file.columns.empty()) file.columns = named;
  } else if (file.columns.empty()) {
    file.columns = {Column::item, Column::title, Column::tags};
    if (fields.size() > file.columns.size()) {
      throw records.fault(fmt::format("{} columns and no header; {}", fields.size(), advice));
    }
  }
  file.columns.resize(fields.size(), Column::skip);
  if (const auto flaw = flaw_in(file.columns, true)) {
    throw records.fault(fmt::format("{} in {}; {}", *flaw, excerpt(fields), advice));
  }
  return file;
}

FileSummary recognise_columns(const RecordReader& records, Content content, const Scale* scale,
                              const FileFormat& format) {
  check_width(records, format, "a user and an item");
  const Fields fields = records.fields();
  FileSummary file{.name = records.name(), .columns = format.columns};
  if (format.header.value_or(is_header(fields, scale, format.columns))) {
    file.header.assign(fields.begin(), fields.end());
  }
  if (file.columns.empty()) {
    file.columns = guess_columns(records, content, !file.header.empty(), format);
  }
  file.columns.resize(fields.size(), Column::skip);
  if (content == Content::pairs) {
    std::ranges::replace(file.columns, Column::rating, Column::skip);
    std::ranges::replace(file.columns, Column::time, Column::skip);
    std::ranges::replace(file.columns, Column::event, Column::skip);
  }
  if (const auto flaw = flaw_in(file.columns)) {
    throw records.fault(fmt::format("{} in {}; {}", *flaw, excerpt(fields), ask_for_columns));
  }
  if (position_of(Column::event, file.columns).has_value() == format.weights.empty()) {
    throw records.fault(
        format.weights.empty()
            ? "an event column needs --weights, as in --weights view=1,buy=5"
            : fmt::format("--weights needs an event column, and {} shows none; name the columns in "
                          "order with --columns, as in --columns user,item,event,-",
                          excerpt(fields)));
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
  constexpr std::array<std::string_view, 8> names = {"-",    "user",  "item",  "rating",
                                                     "time", "event", "title", "tags"};
  return names.at(static_cast<std::size_t>(column));
}

std::vector<Column> parse_columns(std::string_view text) {
  const std::vector<std::string> names = absl::StrSplit(std::string(text), ',');
  std::vector<Column> columns;
  for (const std::string& name : names) {
    columns.push_back(files::log_column_named(name));
    if (name == name_of(Column::title)) columns.back() = Column::title;
    if (name == name_of(Column::tags)) columns.back() = Column::tags;
    if (columns.back() == Column::skip && name != name_of(Column::skip)) {
      throw Error(ErrorKind::invalid_input,
                  fmt::format("{} is not user, item, rating, time, event, title, tags or -",
                              files::excerpt(name)));
    }
  }
  if (const auto flaw = files::flaw_in(columns, files::describes_items(columns))) {
    throw Error(ErrorKind::invalid_input, fmt::format("{} in {}", *flaw, files::excerpt(text)));
  }
  return columns;
}

}  // namespace cairn
