#include "query/lists/again.hpp"

#include "crn/preference.hpp"
#include "query/times/trend.hpp"

#include <algorithm>
#include <cmath>

namespace cairn::query {
namespace {

constexpr double half_life_days = 90;
constexpr double buyers_power = 0.25;

// What has no time counts as the latest.
double weight_at(Time time, Time latest) {
  // Products of lighter weights would underflow.
  constexpr double most_halvings = 100;
  if (time == crn::no_time) return 1;
  const double days = crn::day_of(latest) - crn::day_of(time);
  return std::exp2(-std::min(days / half_life_days, most_halvings));
}

// One large order says less about a habit than several small ones, so a day counts once. Where the
// days are unknown, the amount's level stands for their number.
double purchases(const storage::StoredRating& count, Time latest) {
  if (!count.events)
    return count.time == crn::no_time ? count.level : weight_at(count.time, latest);
  double sum = 0;
  std::optional<crn::Day> last_day;
  for (const auto& [time, amount] : count.events->list) {
    if (time == crn::no_time) {
      sum += storage::level_of_count(amount);
    } else if (crn::day_of(time) != last_day) {
      last_day = crn::day_of(time);
      sum += weight_at(time, latest);
    }
  }
  return sum;
}

}  // namespace

std::vector<Pick> list_again(const crn::Net& net, const storage::State& state,
                             const crn::TargetCase& target, const Plan& plan, std::size_t count,
                             const Filter& filter) {
  const storage::Links own =
      target.self ? state.read_case(*target.self) : storage::Links{target.arcs, {}, {}, {}};
  const Time latest = own.times.empty() ? crn::no_time : std::ranges::max(own.times);
  const bool counts = net.scale().kind() == Scale::Kind::counts;
  const crn::Preference preference(net.scale());
  const auto trend = Trend::of(net, plan.trend);

  Candidates candidates = Candidates::none(net.limit(Side::items));
  for (std::size_t i = 0; i < own.size(); ++i) {
    const Number item = own.arcs.numbers[i];
    const storage::StoredRating rating = own.at(i);
    const double habit = counts ? purchases(rating, latest)
                                : preference.of(rating.level) * weight_at(rating.time, latest);
    const double appeal = std::pow(net.tally(Side::items, item).count + 2, buyers_power) *
                          (trend ? std::sqrt(trend->factor(item)) : 1);
    candidates.set_score(item, habit * appeal);
  }

  std::vector<crn::Scored> best = filter.choose(net, Side::items, candidates, filter.depth(count));
  filter.skip_offset(best);
  std::vector<Pick> picks;
  for (const crn::Scored& chosen : best) {
    picks.push_back(
        {std::string(net.name(Side::items, chosen.number)), chosen.score, Source::history});
    if (plan.explain) picks.back().because = filter.explain(net, chosen, {});
  }
  return picks;
}

}  // namespace cairn::query
