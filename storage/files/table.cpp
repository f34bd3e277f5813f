#include "storage/files/table.hpp"

#include "storage/files/cells.hpp"
#include "storage/files/headings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cairn::files {
namespace {

HeaderTest header_test(const Input& input) {
  return [&input](Fields fields) {
    return is_sure_header(fields, input.content, input.scale, input.format);
  };
}

bool has_numbers(std::span<const Column> columns) {
  return position_of(Column::rating, columns) || position_of(Column::time, columns);
}

}  // namespace

Table::Table(const Input& input)
    : input_(input),
      records_(input.file, input.format, input.await,
               input.content == Content::catalog ? Cells::prose : Cells::plain, header_test(input)),
      summary_{.name = records_.name()} {
  if (!next()) return;
  summary_ = recognise_columns(records_, input.content, input.scale, input.format);
  summary_.title_rows = records_.title_rows();
  on_row_ = summary_.header.empty() || records_.is_json();
  if (!summary_.matrix) measure();
}

bool Table::next() {
  const auto hold_back = [&] {
    summary_.held_back = input_.unfinished == Unfinished::hold_back && !records_.finished();
    return summary_.held_back;
  };
  try {
    return records_.next() && !hold_back();
  } catch (const BadRow&) {
    if (hold_back()) return false;
    throw;
  }
}

void Table::leave_out(const BadRow& fault) {
  const std::string_view message = fault.what();
  if (!input_.format.skip_bad) {
    if (!fault.remedies().empty()) throw Error(fault.kind(), fault.cause(), fault.remedies());
    const bool has_advice = message.find("; ") != std::string_view::npos;
    throw Error(fault.kind(), fmt::format("{}{}", message,
                                          has_advice ? "" : "; --skip-bad leaves out such rows"));
  }
  if (++summary_.bad <= max_described_rows) summary_.faults.push_back(fault.cause());
}

void Table::report(std::optional<double> share) const {
  if (input_.format.on_progress) input_.format.on_progress(summary_.rows, share);
}

// Separators at the end of a line make empty fields, which rows need not agree on.
void Table::measure() {
  const auto& columns = summary_.columns;
  least_width_ = without_empty_end(records_.fields()).size();
  for (std::size_t at = least_width_; at < columns.size(); ++at) {
    if (columns[at] != Column::skip) least_width_ = at + 1;
  }
  // What turns up in a column with no name might be the rating.
  const bool ignores_more = !input_.format.columns.empty() ||
                            (!summary_.header.empty() && position_of(Column::rating, columns));
  most_width_ = ignores_more ? columns.size() : least_width_;
}

Fields Table::checked_cells() {
  const Fields fields = records_.fields();
  if (records_.is_json()) {
    if (fields.size() > summary_.columns.size()) take_new_keys();
    return fields;
  }
  const std::size_t width = without_empty_end(fields).size();
  const bool is_first = summary_.rows + summary_.bad == 0;
  if (is_first && width == summary_.header.size() + 1 && most_width_ == summary_.header.size() &&
      input_.format.columns.empty() &&
      (fields[0] == "1" || fields[0] == "0" || records_.opens_quoted())) {
    index_ = -1;
    summary_.header.insert(summary_.header.begin(), "");
    summary_.columns.insert(summary_.columns.begin(), Column::skip);
    least_width_ = ++most_width_;
  }
  if (index_) check_index();
  if (fields.size() < least_width_ || width > most_width_) {
    const BadRow fault = records_.wrong_count(most_width_);
    // A title of two words passes for a row, and would make every true row a bad one.
    const bool doubts_first = summary_.rows == 1 && summary_.bad == 0 && summary_.header.empty() &&
                              input_.format.columns.empty() && !has_numbers(summary_.columns);
    if (!doubts_first) throw BadRow(fault);
    throw Error(
        fault.kind(),
        fmt::format("{}; remove the first row if it is a title, or give --columns and --skip-bad",
                    fault.what()));
  }
  // A header among the rows gives itself away only where numbers are expected.
  if (!has_numbers(summary_.columns)) {
    refuse_stray_header();
  } else if (!index_) {
    plain_width_ = most_width_;
  }
  return fields;
}

// R leaves the row numbers out of its header. Without them rising, the extra column could be any.
void Table::check_index() {
  const Fields fields = records_.fields();
  const double index = read_number(fields[0]);
  if (!(index > *index_) || index != std::floor(index) || fields.size() < least_width_) {
    throw records_.refusal(
        fmt::format("the first row has one column more than the header, and {} shows that it is "
                    "not a row number; {}",
                    excerpt(fields), ask_for_columns));
  }
  index_ = index;
}

void Table::refuse_stray_header() const {
  const Fields fields = records_.fields();
  if (!summary_.header.empty()) {
    if (std::ranges::equal(fields, summary_.header)) throw records_.fault("the header is repeated");
  } else if (!input_.format.header && summary_.rows <= most_title_rows &&
             names_ids(fields, input_.content)) {
    throw records_.refusal(
        "the header must be the first row, or follow only a title; remove the rows above it, or "
        "give --no-header if it is a row");
  }
}

// Writers of JSON leave out what a row lacks, so the first object need not have every key.
void Table::take_new_keys() {
  auto& columns = summary_.columns;
  for (const std::string& key : records_.keys().subspan(columns.size())) {
    const bool is_chosen = input_.content == Content::pairs || !input_.format.columns.empty();
    const Column column =
        is_chosen ? Column::skip : column_named(key, input_.content, input_.format);
    const bool may_be_value = !is_chosen && input_.content == Content::ratings &&
                              column != Column::time && !position_of(Column::rating, columns);
    if (may_be_value || (column != Column::skip && position_of(column, columns))) {
      throw records_.refusal(
          fmt::format("the key {} is not in the first object, whose keys decide the columns; add "
                      "it there, or {}",
                      excerpt(key), ask_for_columns));
    }
    columns.push_back(column == Column::event ? Column::skip : column);
    summary_.header.push_back(key);
  }
}

}  // namespace cairn::files
