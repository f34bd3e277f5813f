#pragma once

#include "storage/files/cells.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// A file's separator, header and columns are decided from a sample: a copy of its first records.

namespace cairn::files {

struct SampleRow {
  std::vector<std::string> cells;
  std::uint64_t line = 0;
  std::string text = {};  ///< As it stands in the file.

  /// Empty beyond the row's end.
  [[nodiscard]] std::string_view operator[](std::size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view("");
  }
  [[nodiscard]] std::size_t filled() const {
    return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
  }
  /// Without the empty cells that separators at the end of a line make.
  [[nodiscard]] std::size_t width() const {
    std::size_t width = cells.size();
    while (width > 0 && cells[width - 1].empty()) --width;
    return width;
  }
};

using Sample = std::span<const SampleRow>;
using CellTest = std::function<bool(std::string_view)>;

/// Whether a column has cells that are not missing, and at least four in five of them pass.
bool mostly(Sample rows, std::size_t column, const CellTest& test);
/// Whether any cell of a column passes.
bool any(Sample rows, std::size_t column, const CellTest& test);
/// How many different values a column has.
std::size_t distinct(Sample rows, std::size_t column);
/// How many different pairs of values two columns have. If it equals the number of values in one
/// of them, then that column determines the other.
std::size_t distinct(Sample rows, std::size_t left, std::size_t right);
/// The commonest number of cells in a row, and how many rows have it.
struct UsualWidth {
  std::size_t cells = 0;
  std::size_t rows = 0;
};
UsualWidth usual_width(Sample rows);

}  // namespace cairn::files
