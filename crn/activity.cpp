#include "crn/activity.hpp"

#include "crn/cancellation.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace cairn::crn {
namespace {

constexpr double weight_steps = 4096;
constexpr std::size_t most_kept = 4;

// Time passes only as ratings arrive: a half-life lasts until it has seen this many, or this share
// of the store if that is fewer. So a few live writes do not make an old import look stale, and a
// store with a few ratings a month does not take each one for a trend.
constexpr double ratings_per_half_life = 1000;
constexpr double share_per_half_life = 0.05;

}  // namespace

const Activity::Page Activity::empty_page;

Activity::Activity(const Recency& recency, std::uint64_t serial, const DaySource& source)
    : recency_(recency), serial_(serial), calendar_(source.calendar()) {
  if (calendar_.empty()) return;
  for (const DayTally& total : source.tallies_of(all_days)) add(total, 0);
  reweigh(source);
}

Activity::Activity(const Activity& other, std::span<const DayTally> changes, std::uint64_t serial,
                   const DaySource& source)
    : recency_(other.recency_),
      serial_(serial),
      calendar_(other.calendar_),
      weights_(other.weights_),
      pages_(other.pages_),
      owned_(pages_.size()),
      recent_(other.recent_),
      dated_(other.dated_) {
  if (changes.empty()) return;
  add_to_calendar(calendar_, changes);
  for (const DayTally& change : changes) add(change, weight_of(weights_, change.day));
  reweigh(source);
}

std::vector<Activity::DayWeight> Activity::weigh_days() const {
  auto end = std::ranges::upper_bound(calendar_, recency_.today + 1, {}, &DayCount::day);
  if (end == calendar_.begin()) end = calendar_.end();
  const double least_ratings = std::min(ratings_per_half_life, dated_ * share_per_half_life);
  std::vector<DayWeight> weights;
  double age = 0;
  double later_ratings = 0;
  for (const auto& [day, count] : std::span(calendar_.begin(), end) | std::views::reverse) {
    if (!weights.empty()) age += weights.back().day - day;
    double weight = age < recency_.days ? 1 : 0;
    if (recency_.kind == Recency::Kind::half_life) {
      // Ages are whole days, so that one more rating seldom moves a weight.
      age = std::min(age, std::floor(later_ratings * recency_.days / least_ratings));
      weight = std::round(std::exp2(-age / recency_.days) * weight_steps) / weight_steps;
    }
    if (weight == 0) break;
    weights.push_back({day, weight});
    later_ratings += static_cast<double>(count);
  }
  return weights;
}

double Activity::weight_of(std::span<const DayWeight> weights, Day day) {
  const auto found = std::ranges::lower_bound(weights, day, std::greater(), &DayWeight::day);
  return found != weights.end() && found->day == day ? found->weight : 0;
}

void Activity::add(const DayTally& tally, double weight) {
  if (weight == 0 && tally.day != all_days) return;
  const std::size_t index = tally.item / Page::size;
  if (index >= pages_.size()) {
    pages_.resize(index + 1);
    owned_.resize(index + 1);
  }
  if (!owned_[index]) pages_[index] = std::make_shared<Page>(page_of(tally.item));
  owned_[index] = true;
  Page& page = *pages_[index];
  const Number slot = tally.item % Page::size;
  const auto count = static_cast<double>(tally.count);
  if (tally.day == all_days) {
    page.dated[slot] += count;
    dated_ += count;
  } else {
    page.recent[slot] += weight * count;
    page.recent_levels[slot] += weight * static_cast<double>(tally.sum);
    recent_ += weight * count;
  }
}

void Activity::reweigh(const DaySource& source) {
  const auto add_day = [&](Day day, double weight) {
    if (weight == 0) return;
    check_cancelled();
    for (const DayTally& tally : source.tallies_of(day)) add(tally, weight);
  };
  std::vector<DayWeight> wanted = weigh_days();
  for (const auto& [day, weight] : wanted) add_day(day, weight - weight_of(weights_, day));
  for (const auto& [day, weight] : weights_) {
    if (weight_of(wanted, day) == 0) add_day(day, -weight);
  }
  weights_ = std::move(wanted);
}

std::shared_ptr<const Activity> RecentActivities::find(const Recency& recency) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(kept_, recency, &Activity::recency);
  if (found == kept_.end()) return nullptr;
  std::rotate(kept_.begin(), found, found + 1);
  return kept_.front();
}

void RecentActivities::keep(std::shared_ptr<const Activity> activity) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(kept_, activity->recency(), &Activity::recency);
  if (found == kept_.end()) {
    kept_.insert(kept_.begin(), std::move(activity));
    if (kept_.size() > most_kept) kept_.pop_back();
  } else if ((*found)->serial() < activity->serial()) {
    *found = std::move(activity);
  }
}

}  // namespace cairn::crn
