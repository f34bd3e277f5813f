#include "query/peers/target.hpp"

#include "query/rules/refusals.hpp"
#include "query/times/recent_items.hpp"
#include "storage/write/checks.hpp"

#include <cairn/error.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

namespace cairn::query {
namespace {

// A rating with no time counts as the newest.
std::vector<double> weights_by_age(std::span<const Time> times, double half_life_days) {
  // Products of lighter weights would underflow.
  constexpr double most_halvings = 100;
  if (times.empty()) return {};
  const auto newest = static_cast<double>(std::ranges::max(times));
  std::vector<double> weights;
  weights.reserve(times.size());
  for (const Time time : times) {
    const double days =
        time == crn::no_time ? 0 : (newest - static_cast<double>(time)) / crn::seconds_per_day;
    weights.push_back(std::exp2(-std::min(days / half_life_days, most_halvings)));
  }
  return weights;
}

// The profile's last entry for an item wins, over the stored user's rating too.
void add_profile(const crn::Net& net, const Profile& profile, crn::TargetCase& target) {
  std::map<Number, Level> known;
  for (std::size_t i = 0; i < target.arcs.size(); ++i) {
    known.emplace_hint(known.end(), target.arcs.numbers[i], target.arcs.levels[i]);
  }
  for (const auto& [item, level] : profile_levels(net.scale(), profile)) {
    target.tally.add(level);
    const auto number = net.find(Side::items, item);
    if (number) target.tally.add(std::exchange(known[*number], level), -1);
  }
  target.arcs.resize(0);
  for (const auto& [number, level] : known) target.arcs.push_back(number, level);
}

// The time of each of a visitor's arcs, or nothing if none has one.
std::vector<Time> times_of(const crn::Net& net, const Profile& profile, const crn::ArcList& arcs) {
  if (std::ranges::none_of(profile, &std::optional<Time>::has_value, &ProfileEntry::time))
    return {};
  std::vector<Time> times(arcs.size(), crn::no_time);
  for (const ProfileEntry& entry : profile) {
    const auto number = net.find(Side::items, entry.item);
    if (!number) continue;
    const auto arc = std::ranges::lower_bound(arcs.numbers, *number) - arcs.numbers.begin();
    times[static_cast<std::size_t>(arc)] = entry.time.value_or(crn::no_time);
  }
  return times;
}

}  // namespace

crn::TargetCase find_target(const crn::Net& net, Side side, Target who, const Plan& plan) {
  if (who.profile() == nullptr) return load_target(net, side, net.find(side, who.user()), plan);
  const bool for_next = plan.kind == Question::Kind::next;
  refuse_if(!who.user().empty() && !for_next, "only next takes a user and a profile together");
  crn::TargetCase target;
  if (const auto user = who.user().empty() ? std::nullopt : net.find(side, who.user())) {
    target.load(net, side, *user);
  }
  add_profile(net, *who.profile(), target);
  target.profile = who.profile();
  if (for_next) target.recent = recent_items(net, target.self, *who.profile());
  if (plan.half_life) {
    target.weights = weights_by_age(times_of(net, *who.profile(), target.arcs), *plan.half_life);
  }
  return target;
}

crn::TargetCase load_target(const crn::Net& net, Side side, std::optional<Number> number,
                            const Plan& plan) {
  crn::TargetCase target;
  target.side = side;
  if (!number) return target;
  target.load(net, side, *number);
  if (plan.kind == Question::Kind::next) target.recent = recent_items(net, number, {});
  if (plan.half_life && side == Side::users) {
    target.weights = weights_by_age(net.times(*number), *plan.half_life);
  }
  return target;
}

std::map<std::string_view, Level> profile_levels(const Scale& scale, const Profile& profile) {
  std::map<std::string_view, Level> levels;
  for (const auto& [item, value, time] : profile) {
    storage::checked_time(time);
    storage::check_id(Side::items, item);
    const auto level = value ? scale.level_of(*value) : scale.levels();
    if (!level) {
      throw Error(ErrorKind::invalid_input,
                  fmt::format("the profile's rating {} is off the scale {}", value.value_or(0),
                              scale.to_string()));
    }
    levels[item] = static_cast<Level>(*level);
  }
  storage::check_case_size("(the profile)", levels.size());
  return levels;
}

}  // namespace cairn::query
