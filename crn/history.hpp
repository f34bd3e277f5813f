#pragma once

#include "crn/arcs.hpp"
#include "crn/days.hpp"

#include <optional>
#include <span>
#include <vector>

namespace cairn::crn {

class Net;

/// Those ratings of one user that have times, oldest first. Immutable.
class History {
 public:
  struct Entry {
    Number item;
    Level level;
    /// How many of the entries before and after this one have the same time, up to 255.
    std::uint8_t tied_before;
    std::uint8_t tied_after;
  };

  History() = default;
  /// `times` has an entry for each arc, or is empty if none has a time.
  History(const ArcList& arcs, std::span<const Time> times);

  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  /// The item's position among the entries.
  [[nodiscard]] std::optional<std::size_t> find(Number item) const;
  [[nodiscard]] std::size_t bytes() const;

 private:
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> by_item_;  // Positions in order of item. Only long histories have it.
};

/// One of the latest items of whoever asks what comes next.
struct RecentItem {
  Number item;
  Level level;
  /// How many items came after it. Items of one time share the mean of their ages.
  double age;
};

/// The time of an arc from an item is kept only to the minute, counted from the year 1.
constexpr Time minute_of(Time time) {
  return time == no_time ? no_time : (time - earliest_time) / 60;
}

/// The users who rated one item most recently. Immutable.
class LatestRaters {
 public:
  /// The most that a query can ask for.
  static constexpr std::size_t most = 200;

  struct Rater {
    Time minute;  ///< In a change, no_time removes the user.
    Number user;
  };

  /// `raters` are all of the item's, in any order. `net` gives their ids, to break ties.
  LatestRaters(const Net& net, std::span<const Rater> raters);

  /// A copy with `changes`, which are in order of user, applied. There is none if that would take
  /// raters whom this object does not hold.
  [[nodiscard]] std::optional<LatestRaters> patched(std::span<const Rater> changes) const;
  /// Appends the latest `count` users in no particular order. Ties go to the lowest id.
  void append_latest(const Net& net, std::size_t count, std::vector<Number>& users) const;
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Entry {
    Time minute;
    Number user;
    /// Whether it is known to rank above every rater who was left out. One who arrives later in the
    /// minute `floor_` may not, since that depends on ids.
    bool is_certain;
  };

  LatestRaters() = default;

  std::vector<Entry> entries_;  // Latest first.
  Time floor_ = no_time;        // Every rater of a later minute is among the entries.
};

}  // namespace cairn::crn
