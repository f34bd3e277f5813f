#pragma once

#include <cairn/files.hpp>

#include "storage/files/sample.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cairn::files {

/// Reads one column's times, remembering how they are spelled. Without an offset they are in UTC.
class TimeReader {
 public:
  /// With `expects_dates`, a small number is a spreadsheet's day and no moment of the 1970s.
  explicit TimeReader(std::optional<DateOrder> order = {}, bool expects_dates = false)
      : order_(order), expects_dates_(expects_dates) {}

  /// Learns the order of day and month, and whether numbers such as 20240131 are dates.
  void learn(Sample rows, std::size_t column);
  /// Sets the row's time. False if the text is no time, or reads both ways.
  bool read(std::string_view text, Row& row);
  /// Whether the last text read both ways.
  [[nodiscard]] bool in_doubt() const { return in_doubt_; }

 private:
  static constexpr std::size_t longest_compact_date = 14;

  bool read_date(std::string_view text, Row& row);
  bool read_as(std::string_view text, std::span<const char* const> dates, Row& row);

  std::optional<DateOrder> order_;
  bool expects_dates_;
  bool in_doubt_ = false;
  std::size_t last_clock_ = 0;
  /// For each length of number, the sample's votes that such numbers are dates. Those against count
  /// double.
  std::array<int, longest_compact_date + 1> date_votes_ = {};
};

/// Whether it is a date, or an epoch time between 1990 and 2040, which few other numbers are.
bool is_real_time(std::string_view text);
/// Whether it could be a date from 1990 to 2040 as a spreadsheet counts them, such as 45322.
bool is_day_number(std::string_view text);
/// Writes epoch seconds, or ISO 8601 where those would be read as a date.
void write_time(Time time, std::string& out);

}  // namespace cairn::files
