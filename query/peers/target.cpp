#include "query/peers/target.hpp"

#include "storage/write/checks.hpp"

#include <cairn/error.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

namespace cairn::query {
namespace {

// A rating with no time counts as the newest.
std::vector<double> weights_by_age(std::span<const Time> times, double half_life_days) {
  constexpr double seconds_a_day = 86'400;
  constexpr Time no_time = std::numeric_limits<Time>::min();
  // Products of lighter weights would underflow.
  constexpr double most_halvings = 100;
  if (times.empty()) return {};
  const auto newest = static_cast<double>(std::ranges::max(times));
  std::vector<double> weights;
  weights.reserve(times.size());
  for (const Time time : times) {
    const double days = time == no_time ? 0 : (newest - static_cast<double>(time)) / seconds_a_day;
    weights.push_back(std::exp2(-std::min(days / half_life_days, most_halvings)));
  }
  return weights;
}

crn::TargetCase visitor(const crn::Net& net, const Profile& profile) {
  crn::TargetCase target;
  std::vector<std::pair<Number, Level>> known;
  for (const auto& [item, level] : profile_levels(net.scale(), profile)) {
    target.tally.add(level);
    if (const auto number = net.find(Side::items, item)) known.emplace_back(*number, level);
  }
  std::ranges::sort(known);
  for (const auto& [number, level] : known) target.arcs.push_back(number, level);
  return target;
}

}  // namespace

crn::TargetCase find_target(const crn::Net& net, Side side, Target who, const Plan& plan) {
  if (who.profile() != nullptr) return visitor(net, *who.profile());
  return load_target(net, side, net.find(side, who.user()), plan);
}

crn::TargetCase load_target(const crn::Net& net, Side side, std::optional<Number> number,
                            const Plan& plan) {
  crn::TargetCase target;
  target.side = side;
  if (!number) return target;
  target.load(net, side, *number);
  if (plan.half_life && side == Side::users) {
    target.weights = weights_by_age(net.times(*number), *plan.half_life);
  }
  return target;
}

std::map<std::string_view, Level> profile_levels(const Scale& scale, const Profile& profile) {
  std::map<std::string_view, Level> levels;
  for (const auto& [item, value] : profile) {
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
