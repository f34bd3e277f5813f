#include "query/lists/lists.hpp"

#include "query/lists/popularity.hpp"
#include "query/lists/scorers/scorers.hpp"
#include "query/peers/reason_ratings.hpp"

#include <algorithm>
#include <cmath>

namespace cairn::query {
namespace {

// The most popular that the list may hold and does not hold yet, with their shares as scores.
std::vector<crn::Scored> most_popular(const crn::Net& net, const crn::TargetCase& target,
                                      std::vector<crn::Scored> chosen, std::size_t count,
                                      const Filter& filter, double trend) {
  const Side side = opposite(target.side);
  std::ranges::sort(chosen, {}, &crn::Scored::number);
  const auto is_left = [&](Number number) {
    return (filter.includes_rated() || !std::ranges::binary_search(target.arcs.numbers, number)) &&
           !std::ranges::binary_search(chosen, number, {}, &crn::Scored::number);
  };

  // Going down the ranking meets an admitted one about every limit / admitted places. Where that
  // is too seldom, it is quicker to score the admitted ones. Boosts upset the ranking altogether.
  const Number limit = net.limit(side);
  const auto few = static_cast<std::size_t>(4 * std::sqrt(static_cast<double>(count) * limit));
  const auto admitted = filter.few_admitted(limit, filter.boosts().empty() ? few : SIZE_MAX);
  if (admitted || !filter.boosts().empty()) {
    const PopularityShare share(net, side, trend);
    Candidates candidates = Candidates::none(limit);
    for (Number i = 0; i < (admitted ? admitted->size() : limit); ++i) {
      const Number number = admitted ? (*admitted)[i] : i;
      if (is_left(number)) candidates.set_score(number, share.of(number, net.tally(side, number)));
    }
    return filter.choose(net, side, candidates, count);
  }

  const crn::Scratch<crn::PerSide<Popularity>> popularity;
  std::vector<crn::Scored> best;
  for (std::size_t rank = 0; best.size() < count; ++rank) {
    const crn::Scored* popular = (*popularity)[side].at(net, side, trend, rank);
    if (popular == nullptr) break;
    if (is_left(popular->number) && filter.admits(net, side, popular->number)) {
      best.push_back(*popular);
    }
  }
  return best;
}

// Scores go on falling from the last of `chosen`, so that sorting by score keeps the fill last.
std::vector<crn::Scored> popular_fill(const crn::Net& net, const crn::TargetCase& target,
                                      const std::vector<crn::Scored>& chosen, std::size_t count,
                                      const Filter& filter, double trend) {
  std::vector<crn::Scored> fill = most_popular(net, target, chosen, count, filter, trend);
  if (chosen.empty() || fill.empty()) return fill;
  // Only a boost or the trend takes a share above 1.
  const double greatest = std::max(1.0, fill.front().score);
  for (crn::Scored& entry : fill) entry.score = below(chosen.back().score, entry.score / greatest);
  return fill;
}

// Turns the ranking into results, after the filter's offset. Only its first `personal` entries
// were scored; the rest are the popular fill.
std::vector<Pick> to_picks(const crn::Net& net, const crn::TargetCase& target,
                           std::span<const crn::Scored> ranking, std::size_t personal,
                           const Scores& scores, const Plans& plans, const Filter& filter) {
  const Side side = opposite(target.side);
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
    // An estimate is explained by its whole arithmetic, in which low ratings have their part.
    if (!plans.front().by_estimate) {
      reasons = without_dislikes(net, target, number, std::move(reasons));
    }
    picks.back().because = filter.explain(net, ranking[rank], std::move(reasons));
    add_ratings(net, target, number, picks.back().because);
  }
  return picks;
}

}  // namespace

std::vector<Pick> make_list(const crn::Net& net, const crn::TargetCase& target, const Plans& plans,
                            std::size_t count, const Filter& filter) {
  return make_list(net, target, score_candidates(net, target, plans), plans, count, filter);
}

std::vector<Pick> make_list(const crn::Net& net, const crn::TargetCase& target, Scores scores,
                            const Plans& plans, std::size_t count, const Filter& filter) {
  const Side side = opposite(target.side);
  const std::size_t depth = filter.depth(count);

  if (!filter.includes_rated()) {
    for (const Number rated : target.arcs.numbers) scores.candidates.exclude(rated);
  }
  std::vector<crn::Scored> ranking = filter.choose(net, side, scores.candidates, depth);
  const std::size_t personal = ranking.size();
  // What has not been rated lately is not trending, unless nothing says when anything was rated.
  const bool fills = plans.front().kind != Question::Kind::trending || !has_times(net);
  if (personal < depth && fills) {
    const std::vector<crn::Scored> fill =
        popular_fill(net, target, ranking, depth - personal, filter, plans.back().trend);
    ranking.insert(ranking.end(), fill.begin(), fill.end());
  }
  return to_picks(net, target, ranking, personal, scores, plans, filter);
}

}  // namespace cairn::query
