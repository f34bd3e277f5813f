#include "storage/files/grid.hpp"

#include "storage/files/cells.hpp"
#include "storage/files/headings.hpp"

#include <fmt/format.h>

namespace cairn::files {
namespace {

constexpr std::string_view ask_for_corner = "begin the header with a cell that says user";

}  // namespace

Grid::Grid(const Table& table)
    : records_(table.records()), header_(table.summary().header), header_line_(records_.line()) {
  if (header_.empty()) return;
  const Column corner = column_named(header_.front());
  corner_named_ = header_.front().empty() || corner == Column::user;
  if (names_ids(records_.fields(), Content::ratings) && corner_named_) {
    throw records_.refusal("this header names a user and an item column; leave out --matrix");
  }
  if (corner == Column::item) {
    throw records_.refusal(fmt::format(
        "{} suggests a row for each item, but --matrix needs one for each user; if it has that, {}",
        excerpt(header_.front()), ask_for_corner));
  }
}

void Grid::name_items() {
  const std::size_t width = records_.fields().size();
  if (header_.empty()) {
    for (std::size_t at = 1; at < width; ++at) items_.push_back(std::to_string(at));
  } else {
    header_short_ = !corner_named_ && width > header_.size();
    items_.assign(header_.begin() + (header_short_ ? 0 : 1), header_.end());
    while (!items_.empty() && items_.back().empty()) items_.pop_back();
  }
  if (items_.empty()) {
    throw records_.refusal("the grid has no items; name the separator with --separator",
                           header_line_);
  }
  std::unordered_set<std::string_view> seen;
  for (const std::string& item : items_) {
    if (!item.empty() && seen.insert(item).second) continue;
    throw records_.refusal(
        fmt::format("the item id {} is {}; if this row is not a header, give --no-header",
                    excerpt(item), item.empty() ? "empty" : "repeated"),
        header_line_);
  }
}

Fields Grid::row() {
  if (items_.empty()) name_items();
  const Fields fields = records_.fields();
  const std::size_t width = items_.size() + 1;
  const bool is_wide = without_empty_end(fields).size() > width;
  // The first row alone placed the header, and it may be the one that is wrong.
  if (!corner_named_ && !header_.empty() && (header_short_ ? fields.size() < width : is_wide)) {
    throw records_.refusal(
        fmt::format("expected {} columns but found {}; give every row a cell for each item, and {}",
                    width, fields.size(), ask_for_corner));
  }
  if (is_wide || fields.size() < width) throw records_.wrong_count(width);
  if (fields[0].empty() || fields[0].size() > max_id_bytes) {
    throw records_.fault(
        fmt::format("column 1 (user): the id is empty or longer than {} bytes", max_id_bytes));
  }
  if (!users_.emplace(read_id(fields[0])).second) {
    throw records_.fault(fmt::format("the user {} is repeated; --matrix takes one row for each",
                                     excerpt(fields[0])));
  }
  last_column_used_ = last_column_used_ || !fields[width - 1].empty();
  return fields.first(width);
}

void Grid::finish() const {
  if (!header_short_ || last_column_used_) return;
  throw records_.refusal(
      fmt::format(
          "cannot tell whether the header is one cell short or the rows end in a separator; {}",
          ask_for_corner),
      header_line_);
}

}  // namespace cairn::files
