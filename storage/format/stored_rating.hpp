#pragma once

#include "crn/days.hpp"

#include <cairn/scale.hpp>

#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

namespace cairn::storage {

using crn::no_time;

/// What was added to a count at one time.
struct Event {
  Time time = no_time;
  std::uint64_t amount = 0;

  bool operator==(const Event&) const = default;
};

/// Two or more events in order of time, so that one with no time comes first.
struct EventList : boost::intrusive_ref_counter<EventList> {
  explicit EventList(std::vector<Event> events) : list(std::move(events)) {}

  std::vector<Event> list;
};
using SharedEvents = boost::intrusive_ptr<const EventList>;

inline SharedEvents share_events(std::vector<Event> events) {
  return {std::make_unique<EventList>(std::move(events)).release()};
}

/// What a case holds for one item.
struct StoredRating {
  static constexpr double on_grid = std::numeric_limits<double>::quiet_NaN();

  static StoredRating of(const Scale& scale, int level, double value, Time time) {
    return {scale.value_of(level) == value ? on_grid : value, time, static_cast<crn::Level>(level)};
  }
  [[nodiscard]] double value(const Scale& scale) const {
    return std::isnan(given) ? scale.value_of(level) : given;
  }
  [[nodiscard]] std::optional<Time> known_time() const {
    return time == no_time ? std::nullopt : std::optional(time);
  }
  /// The later arrival wins, unless both have times and its time is older.
  [[nodiscard]] bool outlasts(Time arriving) const {
    return level != 0 && arriving != no_time && arriving < time;
  }

  double given = on_grid;
  Time time = no_time;  ///< For a count, that of its latest event.
  crn::Level level = 0;
  SharedEvents events = {};  ///< Only for a count that has more than one.
};

/// The level of an amount on the scale `counts`.
constexpr crn::Level level_of_count(std::uint64_t amount) {
  return static_cast<crn::Level>(std::min<std::uint64_t>(std::bit_width(amount), 15));
}

/// Adds (with `sign` 1) or takes away (with -1) a rating's share of its item's day tallies.
inline void tally_days(crn::DayChanges& changes, crn::Number item, crn::Level level, crn::Day day,
                       const SharedEvents& events, int sign) {
  if (!events) return changes.add(day, item, level, sign);
  for (auto event = events->list.begin(); event != events->list.end();) {
    day = crn::day_of(event->time);
    std::uint64_t amount = 0;
    for (; event != events->list.end() && crn::day_of(event->time) == day; ++event) {
      amount += event->amount;
    }
    changes.add(day, item, level_of_count(amount), sign);
  }
}

inline void tally_days(crn::DayChanges& changes, crn::Number item, const StoredRating& rating) {
  tally_days(changes, item, rating.level, crn::day_of(rating.time), rating.events, 1);
}

}  // namespace cairn::storage
