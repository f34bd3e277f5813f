#include "storage/write/counts.hpp"

#include <cairn/error.hpp>

#include <fmt/format.h>

namespace cairn::storage {
namespace {

constexpr std::uint64_t largest_count = std::uint64_t{1} << 53U;

const Scale& counts_scale() {
  static const Scale scale = Scale::counts();
  return scale;
}

std::vector<Event> by_day(std::span<const Event> events) {
  std::vector<Event> days;
  for (const Event& event : events) {
    if (days.empty() || crn::day_of(days.back().time) != crn::day_of(event.time))
      days.emplace_back();
    days.back() = {event.time, days.back().amount + event.amount};
  }
  return days;
}

StoredRating rating_of(std::vector<Event> events) {
  if (events.empty()) return {};
  std::uint64_t total = 0;
  for (const Event& event : events) total += event.amount;
  StoredRating rating = StoredRating::of(counts_scale(), level_of_count(total),
                                         static_cast<double>(total), events.back().time);
  if (events.size() > 1) rating.events = share_events(std::move(events));
  return rating;
}

}  // namespace

Count::Count(const StoredRating& rating) {
  if (rating.level == 0) return;
  total_ = static_cast<std::uint64_t>(rating.value(counts_scale()));
  events_ = rating.events ? rating.events->list : std::vector<Event>{{rating.time, total_}};
}

bool Count::add(double amount, Time time) {
  if (amount <= 0) return take_back(static_cast<std::uint64_t>(-amount), time);
  add_event({time, static_cast<std::uint64_t>(amount)});
  return true;
}

void Count::add(const Count& other) {
  for (const Event& event : other.events_) add_event(event);
}

void Count::add_event(const Event& event) {
  if (total_ + event.amount > largest_count) {
    throw Error(ErrorKind::invalid_input,
                "the total would be off the scale counts, which ends at 2^53");
  }
  total_ += event.amount;
  const auto place = std::ranges::lower_bound(events_, event.time, {}, &Event::time);
  if (place != events_.end() && place->time == event.time) {
    place->amount += event.amount;
  } else {
    events_.insert(place, event);
  }
}

bool Count::take_back(std::uint64_t amount, Time time) {
  const auto end =
      time == no_time ? events_.end() : std::ranges::upper_bound(events_, time, {}, &Event::time);
  std::uint64_t taken = 0;
  auto first_gone = end;
  for (; first_gone != events_.begin() && taken < amount; --first_gone) {
    Event& event = first_gone[-1];
    const std::uint64_t part = std::min(event.amount, amount - taken);
    event.amount -= part;
    taken += part;
    if (event.amount > 0) break;
  }
  events_.erase(first_gone, end);
  total_ -= taken;
  return taken > 0;
}

StoredRating Count::rating() const {
  return rating_of(events_.size() > most_exact_events ? by_day(events_) : events_);
}

void check_amount(double amount) {
  if (std::abs(amount) <= static_cast<double>(largest_count) && amount == std::floor(amount))
    return;
  throw Error(ErrorKind::invalid_input,
              fmt::format("{} is off the scale counts, which adds up whole numbers as far as 2^53",
                          amount));
}

StoredRating part_between(const StoredRating& rating, Time first, Time last) {
  const auto is_outside = [&](Time time) {
    return time != no_time && (time < first || time > last);
  };
  if (!rating.events) return is_outside(rating.time) ? StoredRating() : rating;
  std::vector<Event> events = rating.events->list;
  std::erase_if(events, [&](const Event& event) { return is_outside(event.time); });
  return rating_of(std::move(events));
}

std::optional<Time> oldest_time(const StoredRating& rating) {
  if (!rating.events) return rating.known_time();
  for (const Event& event : rating.events->list) {
    if (event.time != no_time) return event.time;
  }
  return {};
}

}  // namespace cairn::storage
