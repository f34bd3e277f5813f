#include "query/times/trend.hpp"

#include "crn/preference.hpp"

#include "query/times/plans.hpp"

namespace cairn::query {
namespace {

// The prior doubles when the whole store has only this many recent ratings. A few are mostly
// chance, and should not reorder everybody's list.
constexpr double few_recent_ratings = 100;

// The one that default lists keep in memory anyway.
std::shared_ptr<const crn::Activity> usual_activity(const crn::Net& net) {
  return net.activity({crn::Recency::Kind::half_life, usual_trend_half_life});
}

}  // namespace

crn::Calendar calendar_of(const crn::Net& net) { return usual_activity(net)->calendar(); }
bool has_times(const crn::Net& net) { return usual_activity(net)->dated() > 0; }

Trend::Trend(std::shared_ptr<const crn::Activity> activity)
    : activity_(std::move(activity)),
      usual_rate_(activity_->recent() / activity_->dated()),
      prior_(1 + (few_recent_ratings / activity_->recent())) {}

std::optional<Trend> Trend::of(const crn::Net& net, double half_life) {
  if (half_life == 0) return {};
  auto activity = net.activity({crn::Recency::Kind::half_life, half_life});
  if (activity->recent() == activity->dated()) return {};
  return Trend(std::move(activity));
}

void follow_trend(const crn::Net& net, const Plan& plan, Scores& scores) {
  if (const auto trend = Trend::of(net, plan.trend)) {
    multiply_scores(scores, [trend = *trend](Number item) { return trend.factor(item); });
  }
}

Scores score_recent(const crn::Net& net, std::size_t days) {
  const auto activity = net.activity({crn::Recency::Kind::window, static_cast<double>(days)});
  const bool adds_levels = crn::has_no_dislikes(net.scale());
  const double steps = net.scale().levels() - 1;
  Scores scores{.candidates = Candidates::all(net.limit(Side::items)),
                .reasons = [](Number) { return Contributions(); },
                .source = [](Number) { return Source::popular; }};
  const auto values = scores.candidates.scores();
  for (Number item = 0; item < values.size(); ++item) {
    const crn::Activity::Page& page = activity->page_of(item);
    const Number slot = item % crn::Activity::Page::size;
    const double levels = page.recent_levels[slot];
    const double score = adds_levels ? levels : (levels - page.recent[slot]) / steps;
    values[item] = score > 0 ? score : crn::excluded;
  }
  return scores;
}

}  // namespace cairn::query
