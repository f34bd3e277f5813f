#pragma once

#include "crn/buffer.hpp"
#include "crn/numbers.hpp"

#include <cairn/ratings.hpp>

#include <limits>
#include <span>
#include <vector>

namespace cairn::crn {

/// Stands for the time of a rating that has none. It is earlier than every real time.
inline constexpr Time no_time = std::numeric_limits<Time>::min();
inline constexpr Time seconds_per_day = 86'400;

/// A day in UTC, counted from the first of the year 1.
using Day = std::uint32_t;
/// Stands in for the day in a total over every day. It is later than every real day.
inline constexpr Day all_days = Day{1} << 22U;
inline constexpr Day no_day = all_days + 1;

constexpr Day day_of(Time time) {
  return time == no_time ? no_day : static_cast<Day>((time - earliest_time) / seconds_per_day);
}
constexpr Time start_of(Day day) { return earliest_time + (day * seconds_per_day); }
/// By the machine's clock.
Day today();

/// How many users rated an item on one day and the sum of their levels, or a change to both.
/// A count belongs to every day on which it has events, at the level of that day's amount.
struct DayTally {
  Day day = 0;
  Number item = 0;
  std::int64_t count = 0;
  std::int64_t sum = 0;

  bool operator==(const DayTally&) const = default;
};

struct DayCount {
  Day day = 0;
  std::int64_t count = 0;

  bool operator==(const DayCount&) const = default;
};
/// The days that have ratings, earliest first, each with the sum of its items' counts.
using Calendar = std::vector<DayCount>;

/// Adds tallies, which may come in any order, to a calendar. Days left with nothing are removed.
void add_to_calendar(Calendar& calendar, std::span<const DayTally> tallies);

/// Collects ratings that come and go, and sums them by day and item.
class DayChanges {
 public:
  /// `sign` is 1 or -1. A rating of no_day is ignored.
  void add(Day day, Number item, Level level, int sign) {
    if (day == no_day) return;
    packed_.push_back((std::uint64_t{day} << day_shift) | (std::uint64_t{item} << item_shift) |
                      (std::uint64_t{level} << 1U) | (sign < 0 ? 1U : 0U));
  }
  /// In order of day and then item, so each item's total under all_days comes last. Changes that
  /// cancel out are left out.
  [[nodiscard]] std::vector<DayTally> summed() &&;

 private:
  static constexpr unsigned item_shift = 9;
  static constexpr unsigned day_shift = 41;

  void sum_into(std::vector<DayTally>& tallies);

  Buffer<std::uint64_t> packed_;  // Each change is one integer, which sorts quickly.
};

}  // namespace cairn::crn
