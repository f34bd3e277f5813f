#pragma once

#include "query/lists/scorers/scorers.hpp"

#include <optional>

namespace cairn::query {

/// The days on which the net has ratings.
crn::Calendar calendar_of(const crn::Net& net);
bool has_times(const crn::Net& net);

/// Gives each item a factor: its recent ratings, over those it would have at the store's usual
/// rate. Ratings with no time are on neither side of that ratio. A cheap value to copy.
class Trend {
 public:
  /// None if the half-life is 0, or if no rating is more recent than another.
  static std::optional<Trend> of(const crn::Net& net, double half_life);

  [[nodiscard]] double factor(Number item) const {
    const crn::Activity::Page& page = activity_->page_of(item);
    const Number slot = item % crn::Activity::Page::size;
    return (page.recent[slot] + prior_) / ((usual_rate_ * page.dated[slot]) + prior_);
  }

 private:
  explicit Trend(std::shared_ptr<const crn::Activity> activity);

  std::shared_ptr<const crn::Activity> activity_;
  double usual_rate_;
  double prior_;
};

/// Multiplies each score by factor(number), which is above zero, and its reasons with it.
template <class Factor>
void multiply_scores(Scores& scores, const Factor& factor) {
  const auto numbers = scores.candidates.numbers();
  const auto values = scores.candidates.scores();
  for (std::size_t i = 0; i < values.size(); ++i) values[i] *= factor(numbers[i]);
  if (!scores.reasons) return;
  scores.reasons = [factor, plain = std::move(scores.reasons)](Number candidate) {
    Contributions reasons = plain(candidate);
    for (Contribution& reason : reasons) reason.amount *= factor(candidate);
    return reasons;
  };
}

/// Leans the scores of items towards those that are rising, if the plan has a trend.
void follow_trend(const crn::Net& net, const Plan& plan, Scores& scores);

/// Scores each item by the ratings of the last `days` days. A rating adds its place on the scale,
/// from 0 to 1, and one user's events of one day add their level.
Scores score_recent(const crn::Net& net, std::size_t days);

}  // namespace cairn::query
