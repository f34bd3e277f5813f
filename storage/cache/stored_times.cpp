#include "storage/cache/stored_times.hpp"

#include "storage/cache/state.hpp"
#include "storage/damage.hpp"
#include "storage/format/day_records.hpp"

namespace cairn::storage {
namespace {

// Two megabytes. A query that has fallen further behind reads the day records afresh.
constexpr std::size_t most_changes = 65'536;

}  // namespace

crn::Calendar StoredDays::calendar() const {
  DaySums sums;
  state_->snapshot.read(Family::entities, keys::calendar, sums);
  crn::Calendar calendar;
  calendar.reserve(sums.size());
  for (const DaySum& day : sums) calendar.push_back({day.number, day.count});
  return calendar;
}

std::vector<crn::DayTally> StoredDays::tallies_of(crn::Day day) const {
  const Number limit = state_->ledger.totals.limit.items;
  DaySums sums;
  for (Number part = 0; part < crn::parts_of(limit, keys::items_per_day_record); ++part) {
    state_->snapshot.read(Family::entities, keys::day(day) + keys::number(part), sums);
  }
  std::vector<crn::DayTally> tallies;
  tallies.reserve(sums.size());
  for (const auto& [item, count, sum] : sums) {
    if (item >= limit) throw_damaged("a day's record holds an item that cannot be");
    tallies.push_back({day, item, count, sum});
  }
  return tallies;
}

std::vector<crn::LatestRaters::Rater> read_raters(const State& state, Number item) {
  std::vector<crn::LatestRaters::Rater> raters;
  Links block;
  state.snapshot.scan(Family::arcs, keys::number(item), [&](auto /*key*/, std::string_view value) {
    block.clear();
    decode(value, block);
    for (std::size_t i = 0; i < block.size(); ++i) {
      const Number user = block.arcs.numbers[i];
      if (user >= state.ledger.totals.limit.users) {
        throw_damaged("a record holds a rating that cannot be");
      }
      raters.push_back({state.has_times_in_arcs()
                            ? block.at(i).time
                            : crn::minute_of(state.read_case(user).find(item).time),
                        user});
    }
  });
  return raters;
}

void ActivityLog::record(std::uint64_t serial, std::span<const crn::DayTally> changes) {
  if (changes.empty()) return;
  const std::lock_guard lock(mutex_);
  // Until all the changes are in, the log does not claim to reach back past them.
  const std::uint64_t before = std::exchange(complete_after_, serial);
  if (!is_wanted_ || changes.size() > most_changes) return changes_.clear();
  for (const crn::DayTally& tally : changes) changes_.push_back({serial, tally});
  complete_after_ = before;
  for (; changes_.size() > most_changes; changes_.pop_front()) {
    complete_after_ = std::max(complete_after_, changes_.front().serial);
  }
}

void ActivityLog::restart(std::uint64_t serial) {
  const std::lock_guard lock(mutex_);
  changes_.clear();
  complete_after_ = serial;
}

std::optional<std::vector<crn::DayTally>> ActivityLog::difference(std::uint64_t from,
                                                                  std::uint64_t to) {
  const auto [earlier, later] = std::minmax(from, to);
  const std::int64_t sign = from < to ? 1 : -1;
  const std::lock_guard lock(mutex_);
  if (earlier < complete_after_) return {};
  std::vector<crn::DayTally> tallies;
  for (auto change = std::ranges::upper_bound(changes_, earlier, {}, &Change::serial);
       change != changes_.end() && change->serial <= later; ++change) {
    const auto& [day, item, count, sum] = change->tally;
    tallies.push_back({day, item, sign * count, sign * sum});
  }
  return tallies;
}

std::shared_ptr<const crn::Activity> ActivityLog::activity(const State& state,
                                                           const crn::Recency& recency) {
  if (auto known = state.activities.find(recency)) return known;
  {
    const std::lock_guard lock(mutex_);
    is_wanted_ = true;
  }
  const StoredDays days(state);
  std::shared_ptr<const crn::Activity> activity = latest_.find(recency);
  const auto changes = activity ? difference(activity->serial(), state.serial) : std::nullopt;
  if (!changes) {
    activity = std::make_shared<crn::Activity>(recency, state.serial, days);
  } else if (!changes->empty()) {
    activity = std::make_shared<crn::Activity>(*activity, *changes, state.serial, days);
  }
  latest_.keep(activity);
  state.activities.keep(activity);
  return activity;
}

}  // namespace cairn::storage
