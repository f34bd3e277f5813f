#pragma once

#include <cairn/files.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace cairn::files {

/// Reads one file's dates, remembering how they are spelled. Without an offset they are in UTC.
class DateReader {
 public:
  explicit DateReader(std::optional<DateOrder> order) : order_(order) {}

  /// Nothing if it is not a date, or if it reads both ways.
  std::optional<Time> read(std::string_view text);
  /// Whether that was why the last read gave nothing.
  [[nodiscard]] bool in_doubt() const { return in_doubt_; }

 private:
  std::optional<Time> read_as(std::string_view text, std::span<const char* const> dates);

  std::optional<DateOrder> order_;
  bool in_doubt_ = false;
  std::size_t last_clock_ = 0;
};

}  // namespace cairn::files
