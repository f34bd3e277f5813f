#include "storage/files/sample.hpp"

#include <map>
#include <set>
#include <utility>

namespace cairn::files {

bool mostly(Sample rows, std::size_t column, const CellTest& test) {
  // Telling whether a cell is a date is slow, and this many show what a column holds.
  constexpr std::size_t enough = 100;
  std::size_t tried = 0;
  std::size_t passed = 0;
  for (const SampleRow& row : rows) {
    if (is_null(row[column])) continue;
    if (test(row[column])) ++passed;
    if (++tried == enough) break;
  }
  return tried > 0 && 5 * passed >= 4 * tried;
}

bool any(Sample rows, std::size_t column, const CellTest& test) {
  return std::ranges::any_of(rows, [&](const SampleRow& row) { return test(row[column]); });
}

std::size_t distinct(Sample rows, std::size_t column) { return distinct(rows, column, column); }

std::size_t distinct(Sample rows, std::size_t left, std::size_t right) {
  std::set<std::pair<std::string_view, std::string_view>> pairs;
  for (const SampleRow& row : rows) pairs.emplace(row[left], row[right]);
  return pairs.size();
}

UsualWidth usual_width(Sample rows) {
  std::map<std::size_t, std::size_t> counts;
  UsualWidth usual;
  for (const SampleRow& row : rows) {
    const std::size_t count = ++counts[row.cells.size()];
    if (count > usual.rows) usual = {.cells = row.cells.size(), .rows = count};
  }
  return usual;
}

}  // namespace cairn::files
