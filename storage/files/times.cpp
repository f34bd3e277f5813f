#include "storage/files/times.hpp"

#include <absl/time/time.h>
#include <cairn/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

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
constexpr Time nanoseconds_per_second = 1'000'000'000;
// The early 1970s.
constexpr Time least_epoch_time = 100'000'000;

bool is_all_digits(std::string_view text) {
  return text.find_first_not_of(digits) == std::string::npos;
}

/// Epoch seconds or, if those would lie beyond the year 9999, milli-, micro- or nanoseconds.
bool read_epoch(std::string_view text, Row& row) {
  Time count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  const std::string_view fraction(end, text.end());
  if (error != std::errc()) return false;
  if (!fraction.empty() && fraction != ",0" &&
      !(fraction[0] == '.' && is_all_digits(fraction.substr(1)))) {
    return false;
  }
  Time per_second = 1;
  while (count > latest_time * per_second && per_second < 1'000'000) per_second *= 1000;
  if (count > latest_time * per_second) per_second = nanoseconds_per_second;
  row.time = per_second == 1 ? count : count / per_second;
  if (per_second > 1) {
    row.nanoseconds =
        static_cast<std::uint32_t>(count % per_second * (nanoseconds_per_second / per_second));
  } else if (count >= 0 && fraction.size() > 1 && fraction[0] == '.') {
    row.nanoseconds =
        static_cast<std::uint32_t>(read_number(fraction.substr(0, 10)) * nanoseconds_per_second);
  }
  return true;
}

/// A date in digits alone, from 20240131 to 20240131103000.
std::optional<Time> read_compact_date(std::string_view text) {
  // With ten digits, the years from 1900 would be the epoch seconds of 2030.
  const bool has_year = text.starts_with("20") || (text.starts_with("19") && text.size() != 10);
  if (!has_year || text.size() < 8 || text.size() > 14 || text.size() % 2 != 0 ||
      !is_all_digits(text)) {
    return {};
  }
  const auto part = [&](std::size_t at) {
    return at < text.size() ? (10 * (text[at] - '0')) + (text[at + 1] - '0') : 0;
  };
  const absl::CivilSecond civil((100 * part(0)) + part(2), part(4), part(6), part(8), part(10),
                                part(12));
  // A part that is too large carries over into the one before it.
  if (civil.month() != part(4) || civil.day() != part(6) || civil.hour() != part(8) ||
      civil.minute() != part(10)) {
    return {};
  }
  return civil - absl::CivilSecond(1970);
}

/// A date with a gap in its column comes out of pandas as 20240131.0.
std::string_view without_zero_fraction(std::string_view text) {
  return text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
}

/// Go writes the zone's name after the offset, as in "+0100 CET".
std::string_view without_zone_name(std::string_view text) {
  constexpr std::size_t offset_size = 5;
  const std::size_t space = text.rfind(' ');
  const bool follows_offset =
      space != std::string_view::npos && space > offset_size &&
      (text[space - offset_size] == '+' || text[space - offset_size] == '-') &&
      text[space - offset_size - 1] == ' ';
  return follows_offset ? text.substr(0, space) : text;
}

}  // namespace

void TimeReader::learn(Sample rows, std::size_t column) {
  expects_dates_ =
      expects_dates_ || (mostly(rows, column, is_day_number) && any(rows, column, is_fraction));
  for (const SampleRow& sampled : rows) {
    const std::string_view text = without_zero_fraction(sampled[column]);
    if (text.size() <= longest_compact_date && is_all_digits(text)) {
      date_votes_.at(text.size()) += read_compact_date(text) ? 1 : -2;
    } else if (Row row; !order_ && text.find_first_of("/.-") <= 2) {
      read_date(text, row);
    }
  }
}

bool TimeReader::read(std::string_view text, Row& row) {
  in_doubt_ = false;
  const std::string_view number = without_zero_fraction(text);
  if (number.size() <= longest_compact_date && date_votes_.at(number.size()) >= 0) {
    row.time = read_compact_date(number);
    if (row.time || (date_votes_.at(number.size()) > 0 && is_all_digits(number)))
      return row.time.has_value();
  }
  if (read_epoch(text, row) && (!expects_dates_ || row.time >= least_epoch_time)) return true;
  return read_date(without_zone_name(text), row);
}

bool TimeReader::read_date(std::string_view text, Row& row) {
  // The parser would stop at a zero byte, and knows "infinite-future".
  if (text.size() > longest_date || text.find('\0') != std::string_view::npos ||
      text.find_first_of(digits) == std::string_view::npos) {
    return false;
  }
  const std::size_t leading = std::min(text.find_first_not_of(digits), text.size());
  if (leading > 2) return (leading == 4 || leading == 8) && read_as(text, year_first, row);

  Row other;
  const bool by_day = order_ != DateOrder::month_first && read_as(text, day_first, row);
  const bool by_month =
      order_ != DateOrder::day_first && read_as(text, month_first, by_day ? other : row);
  if (!by_day && !by_month) return read_as(text, month_named, row);
  if (by_day != by_month) order_ = by_day ? DateOrder::day_first : DateOrder::month_first;
  in_doubt_ = by_day && by_month && row.time != other.time;
  return !in_doubt_;
}

bool TimeReader::read_as(std::string_view text, std::span<const char* const> dates, Row& row) {
  for (std::size_t tried = 0; tried < clocks.size(); ++tried) {
    const std::size_t clock = (last_clock_ + tried) % clocks.size();
    for (const char* date : dates) {
      absl::Time time;
      if (absl::ParseTime(std::string(date) + clocks.at(clock), {text.data(), text.size()}, &time,
                          nullptr)) {
        last_clock_ = clock;
        const Time seconds = absl::ToUnixSeconds(time);
        row.time = seconds;
        row.nanoseconds = static_cast<std::uint32_t>(
            absl::ToInt64Nanoseconds(time - absl::FromUnixSeconds(seconds)));
        return true;
      }
    }
  }
  return false;
}

bool is_real_time(std::string_view text) {
  constexpr Time year_1990 = 631'152'000;
  constexpr Time year_2040 = 2'208'988'800;
  TimeReader reader;
  Row row;
  if (!reader.read(text, row)) return reader.in_doubt();
  return !is_number(text) || (row.time >= year_1990 && row.time < year_2040);
}

bool is_day_number(std::string_view text) {
  const double days = read_any_number(text);
  return days >= 32'874 && days < 51'136;
}

void write_time(Time time, std::string& out) {
  const fmt::format_int number(time);
  if (read_compact_date({number.data(), number.size()})) {
    out +=
        absl::FormatTime("%E4Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(time), absl::UTCTimeZone());
  } else {
    out.append(number.data(), number.size());
  }
}

}  // namespace cairn::files

cairn::Time cairn::parse_time(std::string_view text) {
  if (Row row; files::TimeReader().read(text, row) && row.time) return *row.time;
  throw Error(ErrorKind::invalid_input,
              fmt::format("'{}' is not a time; write one like 2024-01-31, 2024-01-31T10:30:00Z or "
                          "1706697000",
                          text));
}
