#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace cairn::cli {

enum class Style : std::uint8_t { table, json };

/// A value that is already JSON, such as an array.
struct JsonText {
  std::string text;
};
/// A number on the scale, or a sum of such. Tables show it without padding it to four decimals.
struct Exact {
  double number;
};
/// Leaves its key out of a JSON row.
struct Omitted {};
using Cell = std::variant<std::monostate, std::string_view, double, Exact, std::uint64_t,
                          std::int64_t, bool, JsonText, Omitted>;

/// Prints rows as an aligned table or as JSON lines, holding only a few of them at a time.
class Results {
 public:
  Results(Style style, const std::vector<std::string_view>& keys);

  /// One cell for each key. Any further cells are left out.
  void add(std::span<const Cell> cells);
  void add(std::initializer_list<Cell> cells) { add(std::span(cells)); }
  /// Call this after the last row.
  void flush();

 private:
  struct TableColumn {
    std::size_t width = 0;
    bool numeric = false;
  };
  struct TableCell {
    std::string text;
    std::size_t width = 0;
  };

  void add_json(std::span<const Cell> cells);
  void add_to_table(std::span<const Cell> cells);
  void lay_out_table();

  Style style_;
  std::vector<std::string> json_keys_;  ///< Each with the punctuation around it.
  std::vector<TableColumn> columns_;
  std::vector<TableCell> table_;
  std::string pending_;
};

}  // namespace cairn::cli
