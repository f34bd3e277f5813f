#include "storage/migration/times.hpp"

#include "crn/history.hpp"
#include "storage/format/day_records.hpp"

#include <map>

namespace cairn::storage {
namespace {

// Calls visit(user, item, rating) for each rating that has a time, and finish_block(block) after
// each block of users.
template <class Visit, class Finish>
void for_each_dated(const State& old, Visit visit, Finish finish_block) {
  Number block = 0;
  Links links;
  old.snapshot.scan(Family::cases, "", [&](std::string_view key, std::string_view value) {
    const Number user = keys::number_in(key);
    if (user / crn::block_size != block) finish_block(std::exchange(block, user / crn::block_size));
    links.clear();
    decode(value, links);
    for (std::size_t i = 0; i < links.times.size(); ++i) {
      if (links.times[i] != no_time) visit(user, links.arcs.numbers[i], links.at(i));
    }
  });
  finish_block(block);
}

}  // namespace

void migrate_days(const State& old, RecordSink& sink) {
  crn::DayChanges days;
  for_each_dated(
      old, [&](Number, Number item, const StoredRating& rating) { tally_days(days, item, rating); },
      [&](Number) { encode_days(sink, std::exchange(days, {}).summed()); });
}

void migrate_arc_times(const State& old, RecordSink& sink) {
  std::map<Number, Links> by_item;
  for_each_dated(
      old,
      [&](Number user, Number item, const StoredRating& rating) {
        by_item[item].push_back(user, {.time = crn::minute_of(rating.time), .level = rating.level});
      },
      [&](Number block) {
        for (const auto& [item, arcs] : std::exchange(by_item, {})) {
          sink.add(Family::arcs, Operation::merge, keys::arcs(item, block), encode(arcs));
        }
      });
}

}  // namespace cairn::storage
