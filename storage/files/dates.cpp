#include "storage/files/dates.hpp"

#include <absl/time/time.h>

#include <algorithm>
#include <array>

namespace cairn::files {
namespace {

constexpr std::array year_first = {"%E4Y-%m-%d", "%E4Y/%m/%d", "%E4Y.%m.%d", "%E4Y%m%d"};
constexpr std::array day_first = {"%d/%m/%E4Y", "%d.%m.%E4Y", "%d-%m-%E4Y"};
constexpr std::array month_first = {"%m/%d/%E4Y", "%m.%d.%E4Y", "%m-%d-%E4Y"};
constexpr std::array month_named = {"%d-%b-%E4Y", "%d %b %E4Y", "%b %d, %E4Y"};
constexpr std::array clocks = {"",
                               "%ET%H:%M:%E*S %Ez",
                               "%ET%H:%M:%E*S",
                               " %H:%M:%E*S",
                               " %H:%M:%E*S %Ez",
                               " %H:%M:%E*S UTC",
                               "%ET%H:%M",
                               "%ET%H:%M %Ez",
                               " %H:%M",
                               " %H:%M %Ez",
                               "%ET%H%M%S",
                               "%ET%H%M%S%Ez",
                               " %I:%M:%S %p",
                               " %I:%M %p"};
constexpr std::size_t longest_date = 64;
constexpr std::size_t year_digits = 4;
constexpr std::size_t compact_digits = 8;

}  // namespace

std::optional<Time> DateReader::read(std::string_view text) {
  in_doubt_ = false;
  // The parser would stop at a zero byte, and knows "infinite-future".
  if (text.size() > longest_date || text.find('\0') != std::string_view::npos ||
      text.find_first_of("0123456789") == std::string_view::npos) {
    return {};
  }
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  if (digits == year_digits || digits == compact_digits) return read_as(text, year_first);
  if (digits > 2) return {};

  const auto by_day = order_ == DateOrder::month_first ? std::nullopt : read_as(text, day_first);
  const auto by_month = order_ == DateOrder::day_first ? std::nullopt : read_as(text, month_first);
  if (by_day && by_month) {
    in_doubt_ = by_day != by_month;
    return in_doubt_ ? std::nullopt : by_day;
  }
  if (!by_day && !by_month) return read_as(text, month_named);
  order_ = by_day ? DateOrder::day_first : DateOrder::month_first;
  return by_day ? by_day : by_month;
}

std::optional<Time> DateReader::read_as(std::string_view text, std::span<const char* const> dates) {
  for (std::size_t tried = 0; tried < clocks.size(); ++tried) {
    const std::size_t clock = (last_clock_ + tried) % clocks.size();
    for (const char* date : dates) {
      absl::Time time;
      if (absl::ParseTime(std::string(date) + clocks.at(clock), {text.data(), text.size()}, &time,
                          nullptr)) {
        last_clock_ = clock;
        return absl::ToUnixSeconds(time);
      }
    }
  }
  return {};
}

}  // namespace cairn::files
