#include "query/lists.hpp"

#include "query/estimates.hpp"
#include "query/preference.hpp"

namespace cairn::query {
namespace {

constexpr crn::Damping popularity_damping{.offset = 1, .power = 0.15};

// Each neighbour passes its weight, times its preference, to the items it rated.
void score_by_support(const crn::Net& net, Workspace& work, const Plan& plan) {
  work.search.run(net, work.target, plan.measure);
  crn::choose_best(net, Side::users, work.search.similarities(), plan.k, 0, work.neighbors);
  double best = 0;
  for (const crn::Scored& neighbor : work.neighbors) best = std::max(best, neighbor.score);
  const auto preferences = Preference(net.scale()).by_level();
  work.spread.reset(net.scale(), work.neighbors.size(), 1);
  // In a loop of their own, these cache misses overlap.
  work.cases.clear();
  for (const crn::Scored& neighbor : work.neighbors)
    work.cases.push_back(&net.arcs(Side::users, neighbor.number));
  for (std::size_t place = 0; place < work.neighbors.size(); ++place) {
    const double share = work.neighbors[place].score / best;
    double weight = 1;
    for (int i = 0; i < plan.sharpness; ++i) weight *= share;
    work.spread.add(*work.cases[place], weight, preferences.data());
  }
  crn::spread_scores(net, Side::items, work.spread, popularity_damping, work.sums, work.support);
}

template <class T>
void choose_unrated(const crn::Net& net, Workspace& work, crn::Buffer<T>& scores,
                    std::size_t count) {
  for (const Number rated : work.target.arcs.numbers) scores[rated] = static_cast<T>(crn::excluded);
  crn::choose_best(net, Side::items, scores, count, crn::excluded, work.best);
  crn::sort_best_first(net, Side::items, work.best);
}

// Scores go on falling, so that sorting by score keeps the fallback last.
void fill_from_popularity(const crn::Net& net, Workspace& work, std::size_t count,
                          std::vector<Pick>& picks) {
  const double last = picks.empty() ? 1 : picks.back().score;
  std::ranges::sort(work.best, {}, &crn::Scored::number);
  for (std::size_t rank = 0; picks.size() < count; ++rank) {
    const crn::Scored* popular = work.popularity.at(net, rank);
    if (popular == nullptr) return;
    if (std::ranges::binary_search(work.target.arcs.numbers, popular->number) ||
        std::ranges::binary_search(work.best, popular->number, {}, &crn::Scored::number)) {
      continue;
    }
    picks.push_back({std::string(net.name(Side::items, popular->number)),
                     last > 0 ? last * popular->score : last - 1 + popular->score,
                     Source::popular});
  }
}

}  // namespace

std::vector<Pick> recommend(const crn::Net& net, Workspace& work, const Plan& plan,
                            std::size_t count) {
  if (work.target.arcs.size() == 0) {
    work.best.clear();
  } else if (plan.by_estimate) {
    Estimator(net, work, plan).estimate_all();
    choose_unrated(net, work, work.scores, count);
  } else {
    score_by_support(net, work, plan);
    choose_unrated(net, work, work.support, count);
  }
  std::vector<Pick> picks;
  picks.reserve(work.best.size());
  for (const crn::Scored& item : work.best) {
    picks.push_back({std::string(net.name(Side::items, item.number)), item.score});
  }
  if (picks.size() < count) fill_from_popularity(net, work, count, picks);
  return picks;
}

std::vector<Neighbor> neighbors(const crn::Net& net, Workspace& work, const Plan& plan,
                                std::size_t count) {
  work.neighbors.clear();
  if (work.target.arcs.size() == 0) return {};
  const Side side = work.target.side;
  work.search.run(net, work.target, plan.measure);
  crn::choose_best(net, side, work.search.similarities(), std::min(count, plan.k), plan.floor,
                   work.neighbors);
  crn::sort_best_first(net, side, work.neighbors);
  const auto common = work.search.common();
  std::vector<Neighbor> found;
  found.reserve(work.neighbors.size());
  for (const crn::Scored& neighbor : work.neighbors) {
    found.push_back({std::string(net.name(side, neighbor.number)), neighbor.score,
                     static_cast<std::uint32_t>(common[neighbor.number])});
  }
  return found;
}

}  // namespace cairn::query
