#include "crn/memory_times.hpp"

#include "crn/net.hpp"

#include <algorithm>

namespace cairn::crn {

MemoryTimes::MemoryTimes(std::span<const ArcList> cases, std::vector<std::vector<Time>> times,
                         DayChanges corrections)
    : times_(std::move(times)) {
  times_.resize(cases.size());
  for (std::size_t user = 0; user < cases.size(); ++user) {
    for (std::size_t i = 0; i < times_[user].size(); ++i) {
      corrections.add(day_of(times_[user][i]), cases[user].numbers[i], cases[user].levels[i], 1);
    }
  }
  days_ = std::move(corrections).summed();
}

void MemoryTimes::put_in_order(const Net& net) const {
  std::call_once(ordered_, [&] {
    histories_.clear();
    latest_raters_.clear();
    std::vector<std::vector<LatestRaters::Rater>> raters(net.limit(Side::items));
    ArcList arcs;
    for (Number user = 0; user < times_.size(); ++user) {
      net.arcs(Side::users, user).list(arcs);
      histories_.emplace_back(arcs, times_[user]);
      for (std::size_t i = 0; i < times_[user].size(); ++i) {
        raters[arcs.numbers[i]].push_back({minute_of(times_[user][i]), user});
      }
    }
    for (const auto& of_item : raters) latest_raters_.emplace_back(net, of_item);
  });
}

const History& MemoryTimes::history(const Net& net, Number user) const {
  put_in_order(net);
  return histories_[user];
}

const LatestRaters& MemoryTimes::latest_raters(const Net& net, Number item) const {
  put_in_order(net);
  return latest_raters_[item];
}

std::shared_ptr<const Activity> MemoryTimes::activity(const Net& net,
                                                      const Recency& recency) const {
  auto activity = activities_.find(recency);
  if (!activity) {
    activity = std::make_shared<Activity>(recency, net.serial(), *this);
    activities_.keep(activity);
  }
  return activity;
}

Calendar MemoryTimes::calendar() const {
  Calendar calendar;
  add_to_calendar(calendar, days_);
  return calendar;
}

std::vector<DayTally> MemoryTimes::tallies_of(Day day) const {
  const auto found = std::ranges::equal_range(days_, day, {}, &DayTally::day);
  return {found.begin(), found.end()};
}

}  // namespace cairn::crn
