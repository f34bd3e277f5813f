#include "crn/days.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <chrono>

namespace cairn::crn {

Day today() {
  return day_of(std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()));
}

void add_to_calendar(Calendar& calendar, std::span<const DayTally> tallies) {
  auto place = calendar.end();
  for (const DayTally& tally : tallies) {
    if (tally.day == all_days) continue;
    if (place == calendar.end() || place->day != tally.day) {
      place = std::ranges::lower_bound(calendar, tally.day, {}, &DayCount::day);
      if (place == calendar.end() || place->day != tally.day) {
        place = calendar.insert(place, {tally.day, 0});
      }
    }
    place->count += tally.count;
  }
  std::erase_if(calendar, [](const DayCount& day) { return day.count == 0; });
}

void DayChanges::sum_into(std::vector<DayTally>& tallies) {
  thread_local const hwy::Sorter sorter;
  sorter(packed_.data(), packed_.size(), hwy::SortAscending());
  for (std::size_t i = 0; i < packed_.size();) {
    const std::uint64_t key = packed_[i] >> item_shift;
    DayTally tally{static_cast<Day>(packed_[i] >> day_shift), static_cast<Number>(key)};
    for (; i < packed_.size() && packed_[i] >> item_shift == key; ++i) {
      const std::int64_t sign = (packed_[i] & 1U) != 0 ? -1 : 1;
      tally.count += sign;
      tally.sum += sign * static_cast<Level>(packed_[i] >> 1U);
    }
    if (tally.count != 0 || tally.sum != 0) tallies.push_back(tally);
  }
}

std::vector<DayTally> DayChanges::summed() && {
  std::vector<DayTally> tallies;
  if (packed_.empty()) return tallies;
  sum_into(tallies);
  constexpr std::uint64_t below_day = (std::uint64_t{1} << day_shift) - 1;
  for (std::uint64_t& change : packed_) {
    change = (change & below_day) | (std::uint64_t{all_days} << day_shift);
  }
  sum_into(tallies);
  return tallies;
}

}  // namespace cairn::crn
