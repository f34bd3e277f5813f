#pragma once

#include <cairn/ratings.hpp>

#include "storage/files/row_reader.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cairn::query {

/// A last row that was applied although its line had no end. If the line has grown by the next
/// run, this is enough to take the row back: its ids were prefixes of those that are there now.
struct CutRow {
  std::size_t user_bytes = 0;
  std::size_t item_bytes = 0;
  double value = 0;
  std::optional<Time> time = {};
  /// The rating that it replaced, if any. Its ids are left empty, so that no id is stored here.
  std::optional<Rating> replaced = {};
  /// A hash of the input's name.
  std::uint32_t input = 0;
};

/// How far an input has been applied. It is stored as a Position.
struct Progress {
  /// How many of an input's rows `head` describes.
  static constexpr std::size_t head_rows = 32;

  std::uint64_t rows = 0;
  /// Of those rows' text. If the last had no line end, "+" and its size follow.
  std::string hash = {};
  std::optional<CutRow> cut = {};
  std::vector<std::uint32_t> head = {};  ///< A hash of each of the first rows.
  bool had_bad_rows = false;

  static Progress of(const Position& position);
  [[nodiscard]] Position position() const;
};

/// Counts and hashes the rows of an input, so that a later run can tell that it has the same one.
class Bookmark {
 public:
  enum class Match : std::uint8_t {
    same,
    completed,  ///< The same, but the last row was unfinished then and has more text now.
    different,
  };

  void add(const files::RowText& row);
  [[nodiscard]] std::uint64_t rows() const { return rows_; }
  [[nodiscard]] const std::vector<std::uint32_t>& head() const { return head_; }
  [[nodiscard]] Progress progress() const;
  /// Compares with an earlier run that had applied as many rows.
  [[nodiscard]] Match compare(const Progress& earlier) const;

 private:
  /// As if the input had ended `size` bytes into the last row.
  [[nodiscard]] std::string hash(std::size_t size, bool finished) const;

  std::uint64_t crc_ = 0;
  std::string unhashed_;  ///< The latest rows, since a CRC is far quicker on long pieces.
  std::size_t last_row_at_ = 0;
  bool finished_ = true;
  bool had_bad_rows_ = false;
  std::uint64_t rows_ = 0;
  std::vector<std::uint32_t> head_;
};

/// CRC-64/XZ. These hashes are stored, so they must not vary between builds.
std::uint64_t stable_hash(std::string_view text, std::uint64_t before = 0);

}  // namespace cairn::query
