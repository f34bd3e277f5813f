#pragma once

#include "storage/format/stored_rating.hpp"

#include <span>
#include <vector>

namespace cairn::storage {

/// A rating on the scale `counts`, opened up into its events so that they can be changed.
class Count {
 public:
  /// With more events than this, a count keeps one for each day, at the day's latest time. That
  /// bounds what a write to it costs.
  static constexpr std::size_t most_exact_events = 256;

  /// A rating of level 0 has no events.
  explicit Count(const StoredRating& rating = {});

  /// `amount` has passed check_amount(). A negative one takes back the latest events at or before
  /// `time`, or the latest of all if it has no time, for as long as there are any. Returns whether
  /// the count changed, and refuses a total beyond the scale.
  bool add(double amount, Time time);
  void add(const Count& other);

  /// In order of time.
  [[nodiscard]] std::span<const Event> events() const { return events_; }
  /// Of level 0 if no event is left.
  [[nodiscard]] StoredRating rating() const;

 private:
  void add_event(const Event& event);
  bool take_back(std::uint64_t amount, Time time);

  std::vector<Event> events_;
  std::uint64_t total_ = 0;
};

/// Refuses what cannot be added to a count: anything but a whole number within ±2^53.
void check_amount(double amount);

/// The part of a rating, on any scale, that has no time or a time from `first` to `last`. Its level
/// is 0 if there is no such part.
StoredRating part_between(const StoredRating& rating, Time first, Time last);

/// The time of a rating's oldest part that has one.
std::optional<Time> oldest_time(const StoredRating& rating);

}  // namespace cairn::storage
