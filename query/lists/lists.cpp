#include "query/lists/lists.hpp"

#include "query/lists/popularity.hpp"
#include "query/lists/scorers/scorers.hpp"

#include <algorithm>

namespace cairn::query {
namespace {

// The most popular that the list may hold and does not hold yet. Their scores go on falling from
// the last of `chosen`, so that sorting by score keeps them last.
std::vector<crn::Scored> popular_fill(const crn::Net& net, const crn::TargetCase& target,
                                      std::vector<crn::Scored> chosen, std::size_t count,
                                      const Filter& filter) {
  const Side side = opposite(target.side);
  const double last = chosen.empty() ? 1 : chosen.back().score;
  std::ranges::sort(chosen, {}, &crn::Scored::number);
  const auto may_list = [&](Number number) {
    return (filter.includes_rated() || !std::ranges::binary_search(target.arcs.numbers, number)) &&
           !std::ranges::binary_search(chosen, number, {}, &crn::Scored::number) &&
           filter.admits(net, side, number);
  };

  const crn::Scratch<crn::PerSide<Popularity>> popularity;
  std::vector<crn::Scored> fill;
  for (std::size_t rank = 0; fill.size() < count; ++rank) {
    const crn::Scored* popular = (*popularity)[side].at(net, side, rank);
    if (popular == nullptr) break;
    if (!may_list(popular->number)) continue;
    fill.push_back(*popular);
    fill.back().score = last > 0 ? last * popular->score : last - 1 + popular->score;
  }
  return fill;
}

// Turns the ranking into results, after the filter's offset. Only its first `personal` entries
// were scored; the rest are the popular fill.
std::vector<Pick> to_picks(const crn::Net& net, Side side, std::span<const crn::Scored> ranking,
                           std::size_t personal, const Scores& scores, const Plans& plans,
                           const Filter& filter) {
  Lag lag;
  for (const Plan& plan : plans) lag = std::max(lag, plan.lag);
  std::vector<Pick> picks;
  picks.reserve(ranking.size() - std::min(filter.offset(), ranking.size()));
  for (std::size_t rank = filter.offset(); rank < ranking.size(); ++rank) {
    const auto& [score, number, position] = ranking[rank];
    Source source = Source::popular;
    if (rank < personal) source = scores.source ? scores.source(number) : Source::neighbors;
    picks.push_back({std::string(net.name(side, number)), score, source, lag});
    if (!plans.front().explain) continue;
    Contributions reasons = rank < personal ? scores.reasons(number) : Contributions();
    filter.conceal(reasons);
    picks.back().because = explanation(net, std::move(reasons), score);
  }
  return picks;
}

}  // namespace

std::vector<Pick> make_list(const crn::Net& net, const crn::TargetCase& target, const Plans& plans,
                            std::size_t count, const Filter& filter) {
  const Side side = opposite(target.side);
  const std::size_t depth = filter.depth(count);

  Scores scores = score_candidates(net, target, plans);
  if (!filter.includes_rated()) {
    for (const Number rated : target.arcs.numbers) scores.candidates.exclude(rated);
  }
  std::vector<crn::Scored> ranking = filter.choose(net, side, scores.candidates, depth);
  const std::size_t personal = ranking.size();
  if (personal < depth) {
    const std::vector<crn::Scored> fill =
        popular_fill(net, target, ranking, depth - personal, filter);
    ranking.insert(ranking.end(), fill.begin(), fill.end());
  }
  return to_picks(net, side, ranking, personal, scores, plans, filter);
}

}  // namespace cairn::query
