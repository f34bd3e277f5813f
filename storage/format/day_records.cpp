#include "storage/format/day_records.hpp"

#include "storage/format/message.hpp"
#include "storage/format/packing.hpp"
#include "storage/rocks/record_sink.hpp"

#include <schema.capnp.h>

#include <algorithm>

namespace cairn::storage {
namespace {

// The zigzag code, which keeps small numbers of either sign small.
std::uint64_t zigzag(std::int64_t value) {
  return value < 0 ? (~static_cast<std::uint64_t>(value) * 2) + 1
                   : static_cast<std::uint64_t>(value) * 2;
}

std::int64_t from_zigzag(std::uint64_t code) {
  return static_cast<std::int64_t>(code % 2 == 1 ? ~(code / 2) : code / 2);
}

}  // namespace

std::string encode(const DaySums& sums) {
  std::string packed;
  std::vector<Number> numbers(sums.size());
  std::ranges::transform(sums, numbers.begin(), &DaySum::number);
  pack_rising(numbers, packed);
  std::vector<std::uint64_t> column(sums.size());
  for (const auto field : {&DaySum::count, &DaySum::sum}) {
    for (std::size_t i = 0; i < sums.size(); ++i) column[i] = zigzag(sums[i].*field);
    pack_column(column, packed);
  }
  return build_message<schema::DaySums>(packed.size(),
                                        [&](auto root) { root.setPacked(as_data(packed)); });
}

void decode(std::string_view bytes, DaySums& sums) {
  read_message<schema::DaySums>(bytes, [&](auto root) {
    thread_local std::vector<std::uint64_t> column;
    std::string_view packed = as_view(root.getPacked());
    const std::size_t first = sums.size();
    unpack_rising(packed, column);
    for (const std::uint64_t number : column) sums.push_back({static_cast<Number>(number), 0, 0});
    for (const auto field : {&DaySum::count, &DaySum::sum}) {
      unpack_column(packed, column);
      if (first + column.size() != sums.size()) throw_damaged("a record's lists differ in length");
      for (std::size_t i = 0; i < column.size(); ++i) {
        sums[first + i].*field = from_zigzag(column[i]);
      }
    }
  });
}

void encode_days(RecordSink& sink, std::span<const crn::DayTally> changes) {
  const auto key_of = [](const crn::DayTally& tally) {
    return std::pair(tally.day, tally.item / keys::items_per_day_record);
  };
  DaySums sums;
  for (auto change = changes.begin(); change != changes.end(); sums.clear()) {
    const auto key = key_of(*change);
    for (; change != changes.end() && key_of(*change) == key; ++change) {
      sums.push_back({change->item, change->count, change->sum});
    }
    sink.add(Family::entities, Operation::merge, keys::day(key.first) + keys::number(key.second),
             encode(sums));
  }
  crn::Calendar calendar;
  crn::add_to_calendar(calendar, changes);
  if (calendar.empty()) return;
  for (const auto& [day, count] : calendar) sums.push_back({day, count, 0});
  sink.add(Family::entities, Operation::merge, std::string(keys::calendar), encode(sums));
}

}  // namespace cairn::storage
