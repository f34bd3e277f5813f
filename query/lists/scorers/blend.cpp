#include "query/estimates/formula.hpp"
#include "query/lists/scorers/scorers.hpp"

#include <algorithm>
#include <array>
#include <memory>

namespace cairn::query {
namespace {

struct Part {
  Scores scores;
  double weight;  ///< What a unit of these scores is worth in the blend.
};
using Parts = std::array<Part, 2>;

// The candidates that either part has scored, each with a score of 0.
Candidates union_of(const Parts& parts, Number limit) {
  Candidates both = Candidates::none(limit);
  for (const Part& part : parts) {
    const Candidates& own = part.scores.candidates;
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (own.scores()[i] != crn::excluded) both.set_score(own.numbers()[i], 0);
    }
  }
  return both;
}

// Support has no unit of its own, so each part is measured against its best unrated candidate.
double best_unrated(Candidates& candidates, const crn::TargetCase& target) {
  std::vector<double> rated_scores;
  for (const Number rated : target.arcs.numbers) {
    rated_scores.push_back(candidates.score_of(rated));
    candidates.exclude(rated);
  }
  double best = 0;
  for (const double score : candidates.scores()) best = std::max(best, score);
  for (std::size_t i = 0; i < rated_scores.size(); ++i) {
    candidates.set_score(target.arcs.numbers[i], rated_scores[i]);
  }
  return best > 0 ? best : std::ranges::max(rated_scores);
}

// `otherwise(candidate)` stands in for the score of a part that has none.
void add_up(const Parts& parts, Candidates& both, const auto& otherwise) {
  for (std::size_t i = 0; i < both.size(); ++i) {
    const Number candidate = both.numbers()[i];
    for (const auto& [scores, weight] : parts) {
      const double score = scores.candidates.score_of(candidate);
      both.scores()[i] += weight * (score != crn::excluded ? score : otherwise(candidate));
    }
  }
}

Contributions reasons_of(const Parts& parts, Number candidate) {
  Contributions reasons;
  for (const auto& [scores, weight] : parts) {
    if (scores.candidates.score_of(candidate) == crn::excluded) continue;
    add_reasons(scores.reasons(candidate), weight, reasons);
  }
  return reasons;
}

}  // namespace

Scores blend(const crn::Net& net, const crn::TargetCase& target, const Plans& plans, Scores first,
             Scores second) {
  const Side side = opposite(target.side);
  const auto parts = std::make_shared<Parts>(
      Parts{{{std::move(first), plans.front().share}, {std::move(second), plans.back().share}}});
  Candidates both = union_of(*parts, net.limit(side));
  if (plans.front().by_estimate) {
    // As in a single estimate, a plan that has no peers for a candidate gives its fallback.
    EstimateFormula formula(net, plans.front());
    const RatingSummary asker = formula.summary_of(target);
    add_up(*parts, both, [&](Number candidate) {
      const RatingSummary other = formula.summary_of(side, candidate);
      return side == Side::items ? formula.fallback(asker, other) : formula.fallback(other, asker);
    });
  } else {
    for (auto& [scores, weight] : *parts) {
      const double best = best_unrated(scores.candidates, target);
      weight = best > 0 ? weight / best : 0;
    }
    add_up(*parts, both, [](Number /*candidate*/) { return 0.0; });
  }
  return {std::move(both), [parts](Number candidate) { return reasons_of(*parts, candidate); }};
}

}  // namespace cairn::query
