#pragma once

#include "storage/files/table.hpp"

#include <cstddef>
#include <span>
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
  /// Throws if the rows turned out not to show where the header begins.
  void finish() const;

  static bool is_gap(std::string_view cell) { return cell.empty() || cell == "-" || cell == "?"; }

 private:
  void name_items();

  const RecordReader& records_;
  const std::vector<std::string>& header_;
  std::uint64_t header_line_;
  std::vector<std::string> items_;
  std::unordered_set<std::string> users_;
  bool corner_named_ = false;
  bool header_short_ = false;
  bool last_column_used_ = false;
};

}  // namespace cairn::files
