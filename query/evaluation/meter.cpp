#include "query/evaluation/meter.hpp"

#include "crn/preference.hpp"
#include "query/batches.hpp"
#include "query/estimates/formula.hpp"
#include "query/lists/lists.hpp"
#include "query/models/models.hpp"
#include "query/peers/target.hpp"
#include "query/times/plans.hpp"
#include "query/times/trend.hpp"

#include <cmath>

namespace cairn::query {
namespace {

// On unary data every value is the same, and on counts an estimate is of a logarithm, so an error
// would mean nothing.
bool has_ratings_to_estimate(const Trial& trial) {
  return !crn::has_no_dislikes(trial.net->scale());
}

double gain_at(std::size_t rank) { return 1 / std::log2(static_cast<double>(rank) + 2); }

std::vector<Number> numbers_of(const crn::Net& net, const std::vector<Pick>& picks) {
  std::vector<Number> numbers;
  numbers.reserve(picks.size());
  for (const Pick& pick : picks) numbers.push_back(*net.find(Side::items, pick.item));
  return numbers;
}

}  // namespace

bool Meter::belongs(const Trial& trial, std::optional<Number> item, Part part) {
  return (part != head && part != tail) || (item && trial.in_head[*item]) == (part == head);
}

void Meter::add_lists(const Trial& trial, std::span<const List> lists, Part part) {
  Means& means = parts_[part];
  const auto counts = [&](Number item) { return belongs(trial, item, part); };
  std::vector<bool> listed(trial.in_head.size());
  for (std::size_t i = 0; i < lists.size(); ++i) {
    const Trial::Asker& asker = trial.askers[i];
    const std::vector<Number>& withheld = part == repeated ? asker.repeated : asker.items;
    double hits = 0;
    double gain = 0;
    for (std::size_t rank = 0; rank < lists[i].size(); ++rank) {
      const Number item = lists[i][rank];
      listed[item] = counts(item);
      if (!counts(item) || !std::ranges::binary_search(withheld, item)) continue;
      hits += 1;
      gain += gain_at(rank);
    }
    const std::size_t relevant = static_cast<std::size_t>(std::ranges::count_if(withheld, counts)) +
                                 (part == head || part == repeated ? 0 : asker.unknown_items);
    if (relevant == 0) continue;
    double ideal = 0;
    for (std::size_t rank = 0; rank < std::min(count_, relevant); ++rank) ideal += gain_at(rank);
    means.ndcg.add(gain / ideal);
    means.precision.add(hits / static_cast<double>(count_));
    means.recall.add(hits / static_cast<double>(relevant));
  }
  if (const auto items = std::ranges::count_if(trial.by_raters, counts);
      items > 0 && !lists.empty()) {
    means.coverage.add(static_cast<double>(std::count(listed.begin(), listed.end(), true)) /
                       static_cast<double>(items));
  }
}

void Meter::add_lists(const Trial& trial, std::span<const List> lists) {
  for (const Part part : {all, head, tail}) add_lists(trial, lists, part);

  std::vector<bool> is_popular(trial.in_head.size());
  for (std::size_t rank = 0; 100 * rank < trial.by_raters.size(); ++rank) {
    is_popular[trial.by_raters[rank]] = true;
  }
  for (const List& list : lists) {
    for (const Number item : list) parts_[all].popular_share.add(is_popular[item] ? 1 : 0);
  }
}

std::vector<Meter::List> Meter::lists_from(const Trial& trial, std::span<const Number> ranking,
                                           bool include_rated) const {
  std::vector<List> lists(trial.askers.size());
  for (std::size_t i = 0; i < lists.size(); ++i) {
    const crn::Arcs& rated = trial.net->arcs(Side::users, trial.askers[i].user);
    for (std::size_t rank = 0; rank < ranking.size() && lists[i].size() < count_; ++rank) {
      if (include_rated || rated.level_of(ranking[rank]) == 0) lists[i].push_back(ranking[rank]);
    }
  }
  return lists;
}

void Meter::add_ranking(const Trial& trial, std::span<const Number> ranking) {
  add_lists(trial, lists_from(trial, ranking, false));
  if (trial.has_repeats()) add_lists(trial, lists_from(trial, ranking, true), repeated);
}

void Meter::add_estimates(const Trial& trial, const std::function<double(std::size_t)>& estimate) {
  if (!has_ratings_to_estimate(trial)) return;
  for (std::size_t i = 0; i < trial.pairs.size(); ++i) {
    const double error = estimate(i) - trial.values[i];
    for (const Part part : {all, head, tail}) {
      if (!belongs(trial, trial.pairs[i].items, part)) continue;
      parts_[part].squared_error.add(error * error);
      parts_[part].error.add(std::abs(error));
    }
  }
}

void Meter::measure_lists(const Trial& trial, const Rule& rule, const crn::Workers& workers) {
  Plans plans = plans_with_models(*trial.net, rule, {Question::Kind::list}, workers);
  // A random split withholds ratings of every age, and the trend is a guess about the future.
  if (!trial.tests_future() && !rule.trend) {
    for (Plan& plan : plans) plan.trend = 0;
  }
  std::vector<List> lists(trial.askers.size());
  std::vector<List> with_rated(lists.size());
  for_each_query(*trial.net, workers, lists.size(), [&](const crn::Net& net, std::size_t i) {
    const auto asker = load_target(net, Side::users, trial.askers[i].user, plans.front());
    lists[i] = numbers_of(net, make_list(net, asker, plans, count_));
    if (trial.askers[i].repeated.empty()) return;
    with_rated[i] = numbers_of(net, make_list(net, asker, plans, count_, Filter::with_rated()));
  });
  add_lists(trial, lists);
  if (trial.has_repeats()) add_lists(trial, with_rated, repeated);
}

void Meter::measure_next(const Trial& trial, const Rule& rule, const crn::Workers& workers) {
  const Plans plans = make_plans(rule, {Question::Kind::next});
  const Filter filter = trial.lists_rated ? Filter::with_rated() : Filter();
  std::vector<List> lists(trial.askers.size());
  for_each_query(*trial.net, workers, lists.size(), [&](const crn::Net& net, std::size_t i) {
    const auto asker = load_target(net, Side::users, trial.askers[i].user, plans.front());
    lists[i] = numbers_of(net, make_list(net, asker, plans, count_, filter));
  });
  add_lists(trial, lists, next);
}

void Meter::measure_popularity_as_next(const Trial& trial) {
  add_lists(trial, lists_from(trial, trial.by_raters, trial.lists_rated), next);
}

void Meter::measure_recent(const Trial& trial) {
  const Scores recent = score_recent(*trial.net, usual_trending_days);
  std::vector<Number> ranking = trial.by_raters;
  std::ranges::stable_sort(ranking, std::greater(),
                           [&](Number item) { return recent.candidates.score_of(item); });
  add_ranking(trial, ranking);
}

void Meter::measure_ratings(const Trial& trial, const Rule& rule, const crn::Workers& workers) {
  if (!has_ratings_to_estimate(trial)) return;
  const Plans plans = plans_with_models(*trial.net, rule, {Question::Kind::estimate}, workers);
  const std::vector<Estimate> estimates = estimate_pairs(*trial.net, plans, trial.pairs, workers);
  add_estimates(trial, [&](std::size_t pair) { return estimates[pair].value; });
}

void Meter::measure_popularity(const Trial& trial) {
  const crn::Net& net = *trial.net;
  add_ranking(trial, trial.by_raters);
  add_estimates(trial, [&](std::size_t pair) {
    const auto item = trial.pairs[pair].items;
    return to_value(net.scale(), {},
                    item ? net.tally(Side::items, *item).mean() : net.totals().mean_level());
  });
}

void Meter::measure_biases(const Trial& trial) {
  const crn::Net& net = *trial.net;
  const Plan plan = make_plans({}, {Question::Kind::estimate}).front();
  EstimateFormula formula(net, plan);
  const auto summary = [&](Side side, std::optional<Number> number) {
    return number ? formula.summary_of(side, *number) : RatingSummary();
  };
  std::vector<Number> ranking = trial.by_raters;
  std::ranges::stable_sort(ranking, std::greater(),
                           [&](Number item) { return summary(Side::items, item).bias; });
  add_ranking(trial, ranking);
  add_estimates(trial, [&](std::size_t pair) {
    return formula.fallback(summary(Side::users, trial.pairs[pair].users),
                            summary(Side::items, trial.pairs[pair].items));
  });
}

Scorecard Meter::scorecard(std::string name) const {
  const auto accuracy = [](const Means& means) {
    auto rmse = means.squared_error.value();
    if (rmse) rmse = std::sqrt(*rmse);
    return Accuracy{rmse,
                    means.error.value(),
                    means.ndcg.value(),
                    means.precision.value(),
                    means.recall.value(),
                    means.coverage.value(),
                    means.popular_share.value()};
  };
  return {std::move(name),        accuracy(parts_[all]),      accuracy(parts_[head]),
          accuracy(parts_[tail]), accuracy(parts_[repeated]), accuracy(parts_[next])};
}

}  // namespace cairn::query
