#pragma once

#include "storage/files/table.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace cairn::files {

/// Matches the rows of a users-by-items grid to its header.
class Grid {
 public:
  explicit Grid(const Table& table);

  /// The current record: a user, then a cell for each item. Throws if the user has had a row.
  Fields row();
  /// The item of that row's cell, counted from 1.
  [[nodiscard]] std::string_view item(std::size_t at) const { return items_[at - 1]; }

  static bool is_gap(std::string_view cell) { return cell.empty() || cell == "-" || cell == "?"; }

 private:
  void read_header(const SampleRow& header, Sample rows);

  const Table& table_;
  std::vector<std::string> items_;
  std::unordered_set<std::string> users_;
};

}  // namespace cairn::files
