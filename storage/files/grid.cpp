#include "storage/files/grid.hpp"

#include "storage/files/headings.hpp"
#include "storage/files/ids.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cairn::files {

Grid::Grid(const Table& table) : table_(table) {
  const Layout& layout = table.layout();
  if (layout.header) {
    try {
      read_header(*layout.header, layout.rows);
    } catch (const Error& error) {
      throw table.records().at_line(error, layout.header->line);
    }
  } else if (!layout.rows.empty()) {
    for (std::size_t at = 1; at < layout.rows[0].cells.size(); ++at)
      items_.push_back(std::to_string(at));
  }
}

void Grid::read_header(const SampleRow& header, Sample rows) {
  constexpr std::string_view name_the_corner = "begin the header with a cell that says user";
  const auto names = [](Meaning meaning, std::string_view cell) {
    return Heading(cell).match(meaning) >= Match::usual;
  };
  const bool has_corner = header[0].empty() || names(Meaning::user, header[0]);
  if (has_corner && names(Meaning::item, header[1])) {
    throw invalid("this header names a user and an item column",
                  {{"to read it as rows", {{"matrix", {}}}}});
  }
  if (names(Meaning::item, header[0])) {
    throw invalid(fmt::format(
        "{} suggests a row for each item, but a grid needs one for each user; if it has that, {}",
        excerpt(header[0]), name_the_corner));
  }
  const std::size_t cells = header.cells.size();
  const auto is_longer = [&](const SampleRow& row) { return row.cells.size() > cells; };
  const bool is_short = !has_corner && std::ranges::any_of(rows, is_longer);
  const bool uses_last = any(rows, cells, [](std::string_view cell) { return !cell.empty(); });
  if (is_short && !(uses_last && std::ranges::all_of(rows, is_longer))) {
    throw invalid(fmt::format(
        "cannot tell whether the header is one cell short or the rows end in a separator; {}",
        name_the_corner));
  }
  std::unordered_set<std::string_view> seen;
  for (std::size_t at = is_short ? 0 : 1; at < header.width(); ++at) {
    if (header[at].empty() || !seen.insert(header[at]).second) {
      throw invalid(fmt::format("the item id {} is {}", excerpt(header[at]),
                                header[at].empty() ? "empty" : "repeated"),
                    {{"if this row is not a header", {{"header", "false"}}}});
    }
    items_.emplace_back(header[at]);
  }
}

Fields Grid::row() {
  const RecordReader& records = table_.records();
  if (items_.empty()) throw records.at_line(invalid("the grid has no items; name its separator"));
  const Fields fields = records.fields();
  const std::size_t width = items_.size() + 1;
  if (fields.size() < width || without_empty_end(fields).size() > width)
    throw table_.wrong_count(width);
  if (fields[0].size() > max_id_bytes)
    throw records.fault(fmt::format("the user id is longer than {} bytes", max_id_bytes));
  if (!is_null(fields[0]) && !users_.emplace(without_apostrophe(fields[0])).second) {
    throw records.fault(
        fmt::format("the user {} is repeated; a grid has one row for each", excerpt(fields[0])));
  }
  return fields.first(width);
}

}  // namespace cairn::files
