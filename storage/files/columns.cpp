#include "storage/files/columns.hpp"

#include "storage/files/cells.hpp"
#include "storage/files/headings.hpp"
#include "storage/files/record_reader.hpp"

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
constexpr std::array usual_catalog_order = {Column::item, Column::title, Column::tags};
constexpr std::string_view ask_for_catalog_columns =
    "name the columns in order with --columns, as in --columns item,title,-,tags";

bool has_number(Fields fields) {
  return std::ranges::any_of(
      fields, [](auto field) { return !std::isnan(read_number(with_decimal_point(field))); });
}

bool describes_items(std::span<const Column> columns) {
  return position_of(Column::title, columns) || position_of(Column::tags, columns);
}

std::vector<Column> named(Fields headings, Content content, const FileFormat& format = {}) {
  std::vector<Column> columns;
  for (const auto heading : headings) columns.push_back(column_named(heading, content, format));
  return columns;
}

bool is_header(Fields fields, Content content, const Scale* scale, std::span<const Column> given) {
  if (has_number(fields)) return false;
  const auto known = std::ssize(fields) - std::ranges::count(named(fields, content), Column::skip);
  if (content == Content::catalog) return known > 0;
  if (known >= 2) return true;
  if (std::ranges::any_of(fields,
                          [&](auto field) { return !std::isnan(read_value(field, scale)); })) {
    return false;
  }
  if (given.empty()) return known > 0;
  // Columns are given when their names are unusual, so any word in place of a number will do.
  const auto numeric = position_of(Column::rating, given)
                           .value_or(position_of(Column::time, given).value_or(fields.size()));
  return numeric < fields.size() && !fields[numeric].empty() &&
         fields[numeric].find_first_of("0123456789") != 0;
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

/// Gives each column of a file's first row its meaning.
class Recogniser {
 public:
  Recogniser(const RecordReader& records, Fields fields, Content content, const FileFormat& format)
      : records_(records), fields_(fields), content_(content), format_(format) {}

  [[nodiscard]] std::vector<Column> by_name() const {
    std::vector<Column> columns = named(fields_, content_, format_);
    if (content_ != Content::ratings || !position_of(Column::user, columns) ||
        !position_of(Column::item, columns)) {
      return columns;
    }
    const auto unknown = unknown_in(columns);
    if (format_.adds()) {
      settle_log(columns, unknown);
    } else if (!position_of(Column::rating, columns) && !unknown.empty()) {
      // Dropping a column of values would silently turn ratings into unary data.
      if (unknown.size() > 1) throw ask("cannot tell which column is the rating");
      columns[unknown.front()] = Column::rating;
    }
    return columns;
  }

  [[nodiscard]] std::vector<Column> by_position() const {
    const auto order = content_ == Content::catalog ? std::span<const Column>(usual_catalog_order)
                                                    : std::span<const Column>(usual_order);
    if (without_empty_end(fields_).size() > order.size()) {
      throw ask(fmt::format("{} columns and no header", fields_.size()), true);
    }
    std::vector<Column> columns(order.begin(), order.end());
    columns.resize(fields_.size(), Column::skip);
    const auto third = position_of(Column::rating, columns);
    if (third && !format_.weights.empty()) {
      columns[*third] = Column::event;
    } else if (third && format_.add &&
               read_number(fields_[*third]) >= static_cast<double>(least_epoch_time)) {
      columns[*third] = Column::time;
    }
    return columns;
  }

  /// A header may lack a name for one column.
  void check_width(bool has_header) const {
    if (fields_.size() == 1) {
      throw records_.refusal(
          fmt::format("{} is a single column, not {}; name the separator with --separator",
                      excerpt(fields_.front()),
                      content_ == Content::catalog ? "an item and a title" : "a user and an item"));
    }
    if (format_.columns.size() > fields_.size() + (has_header && !records_.is_json() ? 1 : 0)) {
      throw records_.refusal(fmt::format("--columns names {} columns, but the row has {}",
                                         format_.columns.size(), fields_.size()));
    }
  }

  void check(std::span<const Column> columns) const {
    if (const auto flaw = flaw_in(columns, content_ == Content::catalog)) {
      throw ask(fmt::format("{} in {}", *flaw, excerpt(fields_)), flaw->starts_with("no "));
    }
    if (content_ != Content::ratings ||
        position_of(Column::event, columns).has_value() != format_.weights.empty())
      return;
    throw records_.refusal(
        format_.weights.empty()
            ? "an event column needs --weights, as in --weights view=1,buy=5"
            : fmt::format("--weights needs an event column, and {} shows none; name the columns in "
                          "order with --columns, as in --columns user,item,event,-",
                          excerpt(fields_)));
  }

 private:
  [[nodiscard]] std::vector<std::size_t> unknown_in(std::span<const Column> columns) const {
    std::vector<std::size_t> unknown;
    for (std::size_t at = names_index(fields_[0]) ? 1 : 0; at < without_empty_end(fields_).size();
         ++at) {
      if (columns[at] == Column::skip) unknown.push_back(at);
    }
    return unknown;
  }

  void settle_log(std::vector<Column>& columns, std::span<const std::size_t> unknown) const {
    const bool has_event = position_of(Column::event, columns).has_value();
    if (!format_.weights.empty()) {
      if (!has_event && unknown.size() == 1) columns[unknown.front()] = Column::event;
      return;
    }
    // It could as well be a session number as an amount.
    if (!has_event && !position_of(Column::rating, columns) && !unknown.empty()) {
      throw ask(fmt::format("cannot tell whether {} is an amount to add",
                            excerpt(fields_[unknown.front()])));
    }
    std::ranges::replace(columns, Column::event, Column::skip);
  }

  [[nodiscard]] Error ask(std::string_view flaw, bool may_be_grid = false) const {
    if (content_ == Content::catalog)
      return records_.refusal(fmt::format("{}; {}", flaw, ask_for_catalog_columns));
    return records_.refusal(
        fmt::format("{}; {}{}", flaw, ask_for_columns,
                    may_be_grid ? ", or give --matrix for a grid of users by items" : ""));
  }

  const RecordReader& records_;
  Fields fields_;
  Content content_;
  const FileFormat& format_;
};

FileSummary recognise_grid(const RecordReader& records, Content content, const FileFormat& format) {
  if (content == Content::catalog || records.is_json() || !format.columns.empty() ||
      !format.weights.empty()) {
    throw records.refusal(
        "--matrix is for a grid of ratings, and does not go with a catalogue, JSON, --columns or "
        "--weights");
  }
  FileSummary file{.name = records.name(), .matrix = true};
  if (format.header.value_or(true))
    file.header.assign(records.fields().begin(), records.fields().end());
  return file;
}

}  // namespace

Column column_named(std::string_view heading, Content content, const FileFormat& format) {
  if (content == Content::catalog) return catalog_column_named(heading);
  return format.adds() ? log_column_named(heading) : column_named(heading);
}

bool names_ids(Fields fields, Content content) {
  const std::vector<Column> columns = named(fields, content);
  return position_of(Column::item, columns) && !has_number(fields) &&
         (position_of(Column::user, columns) || describes_items(columns));
}

bool is_sure_header(Fields fields, Content content, const Scale* scale, const FileFormat& format) {
  const std::size_t width = without_empty_end(fields).size();
  if (format.header == false) return false;
  // Any narrower, and the title could be the short header of a grid of one item.
  if (format.matrix) return width > 2;
  if (format.header == true) return width > 1;
  if (content == Content::catalog || format.columns.empty()) return names_ids(fields, content);
  return width > 1 && is_header(fields, content, scale, format.columns);
}

FileSummary recognise_columns(const RecordReader& records, Content content, const Scale* scale,
                              const FileFormat& format) {
  if (format.matrix) return recognise_grid(records, content, format);
  std::vector<std::string_view> fields(records.fields().begin(), records.fields().end());
  if (records.is_json()) fields.assign(records.keys().begin(), records.keys().end());
  const bool has_header = records.is_json() ||
                          format.header.value_or(is_header(fields, content, scale, format.columns));
  const Recogniser recogniser(records, fields, content, format);
  recogniser.check_width(has_header);

  FileSummary file{.name = records.name(), .columns = format.columns};
  if (file.columns.empty())
    file.columns = has_header ? recogniser.by_name() : recogniser.by_position();
  if (has_header) file.header.assign(fields.begin(), fields.end());
  if (file.columns.size() > fields.size()) {
    file.header.emplace(file.columns[0] == Column::skip ? file.header.begin() : file.header.end());
  } else {
    file.columns.resize(fields.size(), Column::skip);
  }
  if (content == Content::pairs) {
    for (const Column unused : {Column::rating, Column::time, Column::event}) {
      std::ranges::replace(file.columns, unused, Column::skip);
    }
  }
  recogniser.check(file.columns);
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
