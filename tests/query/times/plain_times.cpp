#include "tests/query/times/plain_times.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

namespace cairn::test {
namespace {

// The mean of the places, from 0, that the ratings of one time take in a history.
double place_of(const std::vector<Rating>& history, const Rating& rating) {
  const auto count = [&](auto holds) {
    return static_cast<double>(std::ranges::count_if(history, holds));
  };
  return count([&](const Rating& other) { return other.time < rating.time; }) +
         ((count([&](const Rating& other) { return other.time == rating.time; }) - 1) / 2);
}

// What a match at `from` gives to `to`, in the same history.
double nearness(const std::vector<Rating>& history, const Rating& from, const Rating& to,
                const Rule& rule) {
  const double backward = rule.backward.value_or(0);
  if (from.time == to.time) {
    const auto tied = static_cast<double>(std::ranges::count(history, from.time, &Rating::time));
    return (1 + backward) / 2 / std::sqrt(tied / 2);
  }
  const auto between = std::ranges::count_if(history, [&](const Rating& other) {
    return other.time > std::min(from.time, to.time) && other.time < std::max(from.time, to.time);
  });
  if (std::cmp_greater_equal(between, rule.reach.value_or(0))) return 0;
  return (to.time < from.time ? backward : 1) /
         std::sqrt(std::abs(place_of(history, to) - place_of(history, from)));
}

// The asker's items with their ages, newest first.
std::vector<std::pair<Rating, double>> aged(std::vector<Rating> history, const Profile& basket,
                                            double top) {
  for (Time time = latest_time - 1000; const ProfileEntry& entry : basket) {
    std::erase_if(history, [&](const Rating& old) { return old.item == entry.item; });
    history.push_back({"", entry.item, entry.value.value_or(top), ++time});
  }
  std::vector<std::pair<Rating, double>> items;
  items.reserve(history.size());
  for (const Rating& rating : history) {
    items.emplace_back(rating, static_cast<double>(history.size()) - 1 - place_of(history, rating));
  }
  std::ranges::sort(items, {},
                    [](const auto& entry) { return std::pair(entry.second, entry.first.item); });
  return items;
}

}  // namespace

void PlainTimes::add(Events& events, const Rating& row) const {
  if (scale_.kind() != Scale::Kind::counts) {
    if (events.empty() || !row.time || events.begin()->first <= row.time)
      events = {{row.time, row.value}};
    return;
  }
  if (row.value > 0) events[row.time] += row.value;
  double owed = -row.value;
  for (auto& [time, amount] : events | std::views::reverse) {
    const double taken = row.time && time > row.time ? 0 : std::clamp(owed, 0.0, amount);
    amount -= taken;
    owed -= taken;
  }
  std::erase_if(events, [](const auto& event) { return event.second == 0; });
}

void PlainTimes::write(const Batch& batch) {
  using enum Batch::Action;
  for (const Batch::Change& change : batch.changes()) {
    const Rating& row = change.rating;
    if (change.action == put || change.action == add_row)
      this->add(pairs_[{row.user, row.item}], row);
    if (change.action == unrate) pairs_.erase({row.user, row.item});
    if (change.action == merge_item && row.user != row.item) {
      for (const Rating& event : events()) {
        if (event.item != row.user) continue;
        this->add(pairs_[{event.user, row.item}], event);
        pairs_.erase({event.user, event.item});
      }
    }
    if (const auto pair = pairs_.find({row.user, row.item});
        pair != pairs_.end() && pair->second.empty())
      pairs_.erase(pair);
    if (change.action != forget_user && change.action != forget_item) continue;
    std::erase_if(pairs_, [&](const auto& entry) {
      return (change.action == forget_user && entry.first.first == row.user) ||
             (change.action == forget_item && entry.first.second == row.item);
    });
  }
}

void PlainTimes::expire(Time before) {
  for (auto& [pair, events] : pairs_) {
    std::erase_if(events, [&](const auto& event) { return event.first && event.first < before; });
  }
  std::erase_if(pairs_, [](const auto& entry) { return entry.second.empty(); });
}

std::vector<Rating> PlainTimes::ratings() const {
  std::vector<Rating> all;
  for (const auto& [pair, events] : pairs_) {
    all.push_back({pair.first, pair.second, 0, events.rbegin()->first});
    for (const auto& [time, amount] : events) all.back().value += amount;
  }
  return all;
}

std::vector<Rating> PlainTimes::events() const {
  std::vector<Rating> all;
  for (const auto& [pair, events] : pairs_) {
    for (const auto& [time, amount] : events)
      all.push_back({pair.first, pair.second, amount, time});
  }
  return all;
}

std::map<Time, std::multimap<std::string, int>> PlainTimes::days() const {
  std::map<Time, std::multimap<std::string, int>> levels;
  for (const auto& [pair, events] : pairs_) {
    std::map<Time, double> amounts;
    for (const auto& [time, amount] : events) {
      if (time) amounts[*time / day] += amount;
    }
    for (const auto& [when, amount] : amounts) {
      levels[when].emplace(pair.second, scale_.level_of(amount).value_or(0));
    }
  }
  return levels;
}

PlainTimes::Scores PlainTimes::trending(int window) const {
  const auto all = days();
  Scores scores;
  for (const auto& [when, levels] : all) {
    if (when <= all.rbegin()->first - window) continue;
    for (const auto& [item, level] : levels) {
      scores[item] +=
          scale_.kind() == Scale::Kind::counts ? level : (level - 1.0) / (scale_.levels() - 1);
    }
  }
  std::erase_if(scores, [](const auto& entry) { return entry.second == 0; });
  return scores;
}

PlainTimes::Scores PlainTimes::trend_factors(double half_life) const {
  const auto all = days();
  Scores dated;
  Scores recent;
  double all_dated = 0;
  double all_recent = 0;
  for (const auto& [when, levels] : all) all_dated += static_cast<double>(levels.size());
  double age = 0;
  double later = 0;
  for (Time last = all.rbegin()->first; const auto& [when, levels] : all | std::views::reverse) {
    age = std::min(age + static_cast<double>(std::exchange(last, when) - when),
                   std::floor(later * half_life / std::min(1000.0, all_dated * 0.05)));
    for (const auto& [item, level] : levels) {
      dated[item] += 1;
      recent[item] += std::exp2(-age / half_life);
      all_recent += std::exp2(-age / half_life);
      later += 1;
    }
  }
  const double prior = 1 + (100 / all_recent);
  Scores factors;
  for (const auto& [pair, events] : pairs_) {
    const std::string& item = pair.second;
    factors[item] = (recent[item] + prior) / ((dated[item] * all_recent / all_dated) + prior);
  }
  return factors;
}

double PlainTimes::support(double value) const {
  if (scale_.kind() == Scale::Kind::counts) return 1;
  const double place = (scale_.level_of(value).value_or(1) - 1.0) / (scale_.levels() - 1);
  return std::round(64 * std::min(1.0, place / 0.75)) / 64;
}

PlainTimes::Scores PlainTimes::next(const std::string& user, const Profile& basket,
                                    const Rule& rule) const {
  std::map<std::string, History> histories;
  std::map<std::string, History> raters;
  Scores sizes;
  Scores item_sizes;
  for (const Rating& rating : ratings()) {
    ++sizes[rating.user];
    ++item_sizes[rating.item];
    if (!rating.time) continue;
    histories[rating.user].push_back(rating);
    raters[rating.item].push_back(rating);
  }
  auto recent = aged(histories[user], basket, scale_.value_of(scale_.levels()));
  std::erase_if(recent, [&](const auto& entry) { return !item_sizes.contains(entry.first.item); });
  recent.resize(std::min<std::size_t>(recent.size(), 10));

  std::vector<std::pair<double, Rating>> matches;
  Scores overlaps;
  for (const auto& [own, age] : recent) {
    const double rarity =
        std::round(0x1p16 * support(own.value) * std::pow(item_sizes[own.item] + 2, -0.25));
    History& latest = raters[own.item];
    std::ranges::sort(latest, {}, [](const Rating& one) {
      return std::pair(-(one.time.value_or(0) / 60), one.user);
    });
    for (const Rating& theirs : latest | std::views::take(200)) {
      if (theirs.user == user || rarity == 0) continue;
      overlaps[theirs.user] += rarity;
      matches.emplace_back(rarity * std::pow(age + 1, -rule.fade.value_or(0)), theirs);
    }
  }
  for (auto& [weight, theirs] : matches) {
    weight *= std::pow(overlaps[theirs.user], 0.75) * std::pow(sizes[theirs.user] + 2, -0.25);
  }
  std::ranges::sort(matches, std::greater(), [](const auto& match) { return match.first; });

  Scores scores;
  double total = 0;
  for (const auto& [weight, theirs] : matches) {
    if (weight < matches[std::min(rule.k.value_or(0), matches.size()) - 1].first * (1 - 1e-12))
      break;
    total += weight * support(theirs.value);
    for (const Rating& other : histories[theirs.user]) {
      if (other.item == theirs.item) continue;
      scores[other.item] += weight * support(theirs.value) * support(other.value) *
                            nearness(histories[theirs.user], theirs, other, rule);
    }
  }
  std::erase_if(scores, [](const auto& entry) { return entry.second == 0; });
  double best = 0;
  for (auto& [item, score] : scores) best = std::max(best, score /= total);
  for (const auto& [own, age] : recent) {
    const double gain =
        rule.repeat.value_or(0) * best * support(own.value) * std::pow(age + 1, -1.7);
    if (gain > 0) scores[own.item] += gain;
  }
  return scores;
}

}  // namespace cairn::test
