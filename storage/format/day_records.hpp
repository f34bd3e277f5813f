#pragma once

#include "crn/days.hpp"
#include "storage/format/keys.hpp"

#include <span>
#include <string>
#include <vector>

/// The records that tally ratings by day. They are in the family `entities`.
namespace cairn::storage {

class RecordSink;

/// An entry of the record DaySums. Its number is an item's or, in the calendar, a day's.
struct DaySum {
  Number number;
  std::int64_t count;
  std::int64_t sum;
};
using DaySums = std::vector<DaySum>;

std::string encode(const DaySums& sums);
void decode(std::string_view bytes, DaySums& sums);

namespace keys {

/// Every key below starts with this, and no other key of the family does.
inline constexpr std::string_view days = "d";
inline constexpr std::string_view calendar = "dc";
/// A day has one record for each run of so many items.
inline constexpr Number items_per_day_record = 65'536;
/// What the keys of one day's records start with.
inline std::string day(crn::Day day) { return std::string(days) + number(day); }

}  // namespace keys

/// Adds changes, as DayChanges::summed() gives them, to the day records and the calendar.
void encode_days(RecordSink& sink, std::span<const crn::DayTally> changes);

}  // namespace cairn::storage
