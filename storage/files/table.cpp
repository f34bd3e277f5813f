#include "storage/files/table.hpp"

#include "storage/files/headings.hpp"
#include "storage/files/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace cairn::files {
namespace {

void refuse_clashing_options(const Input& input, bool is_json) {
  const FileFormat& format = input.format;
  if (input.has_columns()) return;
  const std::array forms = {format.matrix,           format.item_lists,
                            format.baskets,          is_json,
                            !format.columns.empty(), !format.weights.empty(),
                            !format.user.empty(),    input.content == Content::catalog};
  if (std::ranges::count(forms, true) == 1) return;
  throw invalid(
      "a grid, item lists and baskets are three different forms of file, and none goes "
      "with a catalogue, JSON, named columns, weights or a named user");
}

}  // namespace

Table::Table(const Input& input)
    : input_(input),
      records_(input),
      layout_(find_layout(records_, input)),
      summary_{.name = records_.bytes().name(),
               .title_rows = layout_.title_rows,
               .matrix = input.format.matrix} {
  refuse_clashing_options(input, records_.is_json());
  auto& header = layout_.header;
  records_.start(layout_.separator, header && !records_.is_json() ? header->line : 0);
  if (!header && layout_.rows.empty()) return;
  const std::uint64_t line = (header ? *header : layout_.rows.front()).line;
  if (input.has_columns()) {
    name_row_numbers();
    try {
      const Roles roles = choose_roles(layout_, input);
      summary_.columns = roles.columns;
      has_amounts_ = roles.has_amounts;
      measure();
    } catch (const Error& error) {
      throw records_.at_line(error, line);
    }
  } else if (layout_.header_in_doubt) {
    throw records_.at_line(
        invalid("cannot tell whether this line is a header",
                {{"if it is", {{"header", "true"}}}, {"if it is data", {{"header", "false"}}}}),
        line);
  }
  if (header) summary_.header = header->cells;
}

// R leaves the row numbers out of its header. Without them rising, the extra column could be any.
void Table::name_row_numbers() {
  if (!layout_.header || records_.is_json()) return;
  auto& names = layout_.header->cells;
  const auto& given = input_.format.columns;
  if (given.size() == names.size() + 1)
    names.emplace(given[0] == Column::skip ? names.begin() : names.end());
  if (!given.empty() || layout_.rows.empty()) return;
  const SampleRow& first = layout_.rows.front();
  if (first.width() != names.size() + 1 ||
      !(first[0] == "0" || first[0] == "1" || first.text.starts_with('"'))) {
    return;
  }
  double last = -1;
  for (const SampleRow& row : layout_.rows) {
    const double number = read_number(row[0]);
    if (!(number > last) || number != std::floor(number) || row.cells.size() <= names.size()) {
      throw records_.at_line(
          invalid("the first row has one column more than the header, and this row shows that it "
                  "is not a row number; give every column a name"),
          row.line);
    }
    last = number;
  }
  names.emplace(names.begin());
}

// Separators at the end of a line make empty fields, which rows need not agree on.
void Table::measure() {
  const auto& columns = summary_.columns;
  const bool is_given = !input_.format.columns.empty();
  const auto rating = position_of(Column::rating, columns);
  least_width_ = (layout_.header ? *layout_.header : layout_.rows.front()).width();
  for (std::size_t at = least_width_; at < columns.size(); ++at) {
    if (columns[at] != Column::skip) least_width_ = at + 1;
  }
  // What turns up in a column with no name might be the rating.
  most_width_ = is_given || (layout_.header && rating) ? columns.size() : least_width_;
  // A header among the rows gives itself away only where numbers are expected.
  if (rating || position_of(Column::time, columns)) plain_width_ = most_width_;

  std::set<std::size_t> widths;
  std::size_t readable = 0;
  for (const SampleRow& row : layout_.rows) {
    widths.insert(row.width());
    const bool fits =
        records_.is_json() || (row.cells.size() >= least_width_ && row.width() <= most_width_);
    const bool has_value = !rating || is_value(row[*rating], input_.scale);
    const auto has_id = [&](Column role) {
      const auto at = position_of(role, columns);
      return !at || !(is_null(row[*at]) || is_rounded(row[*at]));
    };
    if (fits && has_value && has_id(Column::user) && has_id(Column::item)) ++readable;
  }
  looks_readable_ = 2 * readable >= layout_.rows.size();
  may_be_lists_ = !layout_.header && !is_given && input_.content != Content::catalog &&
                  5 * usual_width(layout_.rows).rows < 4 * layout_.rows.size();
  if (may_be_lists_ && widths.size() > 2)
    throw invalid("the lines differ in length", read_as_lists());
}

Fields Table::checked_cells() {
  const Fields fields = records_.fields();
  if (summary_.columns.empty())
    throw records_.at_line(invalid("none of the rows above can be read"));
  if (records_.is_json()) {
    if (fields.size() > summary_.columns.size()) take_new_keys();
    return fields;
  }
  if (fields.size() < least_width_ || without_empty_end(fields).size() > most_width_)
    throw wrong_count(most_width_);
  if (std::ranges::equal(fields, summary_.header)) throw records_.fault("the header is repeated");
  return fields;
}

BadRow Table::wrong_count(std::size_t expected) const {
  return records_.fault(fmt::format("expected {} columns but found {} in {}", expected,
                                    records_.fields().size(), excerpt(records_.fields())),
                        may_be_lists_ ? read_as_lists() : std::vector<Remedy>());
}

// Writers of JSON leave out what a row lacks, so the sample need not have every key.
void Table::take_new_keys() {
  auto& columns = summary_.columns;
  const bool chooses = input_.format.columns.empty() && input_.content != Content::pairs;
  for (const std::string& key : records_.keys().subspan(columns.size())) {
    const Heading heading(key);
    const auto is_new = [&](Meaning meaning, Column role) {
      return chooses && heading.match(meaning) >= Match::usual && !position_of(role, columns);
    };
    Column role = Column::skip;
    if (input_.content == Content::catalog) {
      if (is_new(Meaning::title, Column::title)) role = Column::title;
      if (is_new(Meaning::tags, Column::tags)) role = Column::tags;
    } else if (is_new(Meaning::time, Column::time)) {
      role = Column::time;
    } else if (is_new(Meaning::rating, Column::rating) || is_new(Meaning::amount, Column::rating)) {
      throw records_.at_line(invalid(
          fmt::format(
              "the key {} is not in the first objects, so they were read as having no rating",
              excerpt(key)),
          {name_columns("to ignore it", columns, false)}));
    }
    columns.push_back(role);
    summary_.header.push_back(key);
  }
}

void Table::leave_out(const BadRow& fault) {
  if (!input_.format.skip_bad) {
    std::vector<Remedy> remedies = fault.remedies();
    if (looks_readable_ && !may_be_lists_)
      remedies.push_back({"to leave out such rows", {{"skip-bad", "true"}}});
    throw invalid(fault.cause(), remedies);
  }
  if (++summary_.bad <= max_described_rows) summary_.faults.push_back(fault.cause());
}

void Table::finish() {
  summary_.held_back = records_.held_back();
  if (summary_.bad <= summary_.rows) return;
  throw invalid(fmt::format("{}, which suggests that the file is being misread. The first is {}",
                            summary_.rows == 0 ? "every row is bad"
                                               : fmt::format("{} of {} rows are bad", summary_.bad,
                                                             summary_.bad + summary_.rows),
                            summary_.faults.front()));
}

void Table::report(std::optional<double> share) const {
  if (input_.format.on_progress) input_.format.on_progress(summary_.rows, share);
}

}  // namespace cairn::files
