#include "crn/history.hpp"

#include "crn/ranking.hpp"

#include <algorithm>
#include <numeric>

namespace cairn::crn {
namespace {

constexpr std::size_t longest_without_index = 256;
// Spare raters let a few be removed before the item has to be read again.
constexpr std::size_t raters_kept = LatestRaters::most + 56;

std::uint8_t saturated(std::size_t count) {
  return static_cast<std::uint8_t>(std::min<std::size_t>(count, UINT8_MAX));
}

}  // namespace

History::History(const ArcList& arcs, std::span<const Time> times) {
  std::vector<std::pair<Time, std::uint32_t>> order;
  order.reserve(times.size());
  for (std::uint32_t i = 0; i < times.size(); ++i) {
    if (times[i] != no_time) order.emplace_back(times[i], i);
  }
  std::ranges::sort(order);
  entries_.reserve(order.size());
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && order[end].first == order[first].first) ++end;
    for (std::size_t i = first; i < end; ++i) {
      entries_.push_back({arcs.numbers[order[i].second], arcs.levels[order[i].second],
                          saturated(i - first), saturated(end - i - 1)});
    }
  }
  if (entries_.size() <= longest_without_index) return;
  by_item_.resize(entries_.size());
  std::iota(by_item_.begin(), by_item_.end(), 0U);
  std::ranges::sort(by_item_, {}, [&](std::uint32_t i) { return entries_[i].item; });
}

std::optional<std::size_t> History::find(Number item) const {
  if (by_item_.empty()) {
    // From the end, since the caller usually came here as one of the item's latest raters.
    for (std::size_t i = entries_.size(); i-- > 0;) {
      if (entries_[i].item == item) return i;
    }
    return {};
  }
  const auto found = std::ranges::lower_bound(by_item_, item, {},
                                              [&](std::uint32_t i) { return entries_[i].item; });
  if (found == by_item_.end() || entries_[*found].item != item) return {};
  return *found;
}

std::size_t History::bytes() const {
  return sizeof(History) + (entries_.size() * sizeof(Entry)) +
         (by_item_.size() * sizeof(std::uint32_t));
}

LatestRaters::LatestRaters(const Net& net, std::span<const Rater> raters) {
  Buffer<double> minutes;
  std::vector<Number> users;
  for (const auto& [minute, user] : raters) {
    if (minute == no_time) continue;
    minutes.push_back(static_cast<double>(minute));
    users.push_back(user);
  }
  std::vector<Scored> latest;
  choose_best(net, Side::users, minutes, raters_kept, -1, latest, users);
  entries_.reserve(latest.size());
  for (const Scored& rater : latest) {
    entries_.push_back({static_cast<Time>(rater.score), rater.number, true});
  }
  std::ranges::sort(entries_, std::greater(), &Entry::minute);
  if (entries_.size() < users.size()) floor_ = entries_.back().minute;
}

std::optional<LatestRaters> LatestRaters::patched(std::span<const Rater> changes) const {
  LatestRaters next;
  next.floor_ = floor_;
  std::vector<Entry>& entries = next.entries_;
  entries.reserve(entries_.size() + changes.size());
  for (const auto& [minute, user] : changes) {
    if (minute != no_time && minute >= floor_) entries.push_back({minute, user, minute > floor_});
  }
  std::ranges::sort(entries, std::greater(), &Entry::minute);
  const auto arrivals = std::ssize(entries);
  for (const Entry& entry : entries_) {
    if (!std::ranges::binary_search(changes, entry.user, {}, &Rater::user))
      entries.push_back(entry);
  }
  std::ranges::inplace_merge(entries, entries.begin() + arrivals, std::greater(), &Entry::minute);

  if (entries.size() > 2 * raters_kept && entries[raters_kept].minute > floor_) {
    next.floor_ = entries[raters_kept].minute;
    std::erase_if(entries, [&](const Entry& entry) { return entry.minute < next.floor_; });
    entries.shrink_to_fit();
  }
  const auto certain = static_cast<std::size_t>(std::ranges::count_if(entries, &Entry::is_certain));
  if ((next.floor_ != no_time && certain < most) || entries.size() > 4 * raters_kept) return {};
  return next;
}

void LatestRaters::append_latest(const Net& net, std::size_t count,
                                 std::vector<Number>& users) const {
  std::size_t sure = std::min(count, entries_.size());
  const Time tied_minute = sure < entries_.size() ? entries_[sure].minute : no_time;
  while (sure > 0 && entries_[sure - 1].minute == tied_minute) --sure;
  for (std::size_t i = 0; i < sure; ++i) users.push_back(entries_[i].user);
  if (sure == count || sure == entries_.size()) return;

  std::vector<Scored> tied;
  for (std::size_t i = sure; i < entries_.size() && entries_[i].minute == tied_minute; ++i) {
    tied.push_back({0, entries_[i].user, static_cast<std::uint32_t>(i)});
  }
  cut_ties(net, Side::users, count - sure, 0, tied);
  for (const Scored& rater : tied) users.push_back(rater.number);
}

std::size_t LatestRaters::bytes() const {
  return sizeof(LatestRaters) + (entries_.capacity() * sizeof(Entry));
}

}  // namespace cairn::crn
