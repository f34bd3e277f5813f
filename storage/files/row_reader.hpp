#pragma once

#include "storage/files/ids.hpp"
#include "storage/files/table.hpp"
#include "storage/files/times.hpp"
#include "storage/files/values.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cairn::files {

/// A row as it was spelled.
struct RowText {
  Fields fields;
  /// False if the input ended before the row's line did, so that more of it may yet be written.
  bool finished = true;
  /// Whether bad rows have been left out before it.
  bool follows_bad = false;
};

inline bool adds_nothing(const Row& row, const FileFormat& format) {
  return row.value == 0 && format.adds();
}

/// Turns the records of a file into rows.
class RowReader {
 public:
  explicit RowReader(const Input& input);

  /// Also visits the rows that add 0, which need have no ids.
  FileSummary visit_all(const RowVisitor& visit);
  /// Of the row that is being visited.
  [[nodiscard]] RowText text() const;
  /// See Roles::has_amounts.
  [[nodiscard]] bool has_amounts() const { return table_.has_amounts(); }

 private:
  void find_columns();
  void visit_row(const RowVisitor& visit);
  void visit_grid(const RowVisitor& visit);
  void visit_list(const RowVisitor& visit);
  void hand_over(const Row& row, const RowVisitor& visit);
  void skip_row();

  [[nodiscard]] std::string_view id_at(std::size_t at, const IdReader& ids) const;
  double value_at(std::size_t at);
  [[nodiscard]] double weight_at(std::size_t at) const;
  void read_time(std::size_t at, Row& row);
  [[noreturn]] void refuse_value(std::size_t at) const;
  [[nodiscard]] Error in_column(std::size_t at, const Error& error) const;
  [[nodiscard]] BadRow fault_at(std::size_t at, const Error& error) const;

  const Input& input_;
  const FileFormat& format_;
  Table table_;
  const RecordReader& records_;
  FileSummary& file_;
  IdReader users_;
  IdReader items_;
  ValueReader values_;
  TimeReader times_;
  std::size_t columns_found_ =
      0;  ///< How many columns there were when the places below were found.
  std::size_t item_at_ = 0;
  std::optional<std::size_t> user_at_;
  std::optional<std::size_t> rating_at_;
  std::optional<std::size_t> time_at_;
  std::optional<std::size_t> event_at_;
  std::array<std::string_view, 3> cell_text_;  ///< The text of a row that is one cell of a line.
  bool is_last_cell_ = true;
  std::uint64_t baskets_ = 0;
  std::uint32_t basket_hash_ = 0;
};

/// Throws if the file has no rating column although the scale has more than one value.
void require_ratings(const FileSummary& file, const Scale& scale);

}  // namespace cairn::files
