#include "query/peers/recency.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace cairn::query {
namespace {

constexpr double seconds_a_day = 86'400;
constexpr Time no_time = std::numeric_limits<Time>::min();
// Products of lighter weights would underflow.
constexpr double most_halvings = 100;

}  // namespace

void weigh_by_age(const crn::Net& net, const Plan& plan, crn::TargetCase& asker) {
  if (!plan.half_life || asker.side != Side::users || !asker.self || !asker.weights.empty()) return;
  const std::vector<Time> times = net.times(*asker.self);
  if (times.empty()) return;
  const auto newest = static_cast<double>(std::ranges::max(times));
  for (const Time time : times) {
    const double days = time == no_time ? 0 : (newest - static_cast<double>(time)) / seconds_a_day;
    asker.weights.push_back(std::exp2(-std::min(days / *plan.half_life, most_halvings)));
  }
}

}  // namespace cairn::query
