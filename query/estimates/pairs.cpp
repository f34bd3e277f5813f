#include "query/estimates/pairs.hpp"

#include "query/batches.hpp"
#include "query/estimates/estimator.hpp"
#include "query/peers/reason_ratings.hpp"
#include "query/peers/target.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

namespace cairn::query {
namespace {

// Adds one plan's share to an estimate, and to the contributions behind it.
void add_share(const Plan& plan, Estimator& estimator, const crn::TargetCase& partner,
               Estimate& total, Contributions* reasons) {
  Contributions parts;
  const Estimate share = estimator.estimate(partner, reasons != nullptr ? &parts : nullptr);
  total.value += plan.share * share.value;
  total.neighbors += share.neighbors;
  if (share.source == Source::neighbors) total.source = Source::neighbors;
  if (share.lag) total.lag = share.lag;
  if (reasons != nullptr) add_reasons(parts, plan.share, *reasons);
}

}  // namespace

Estimate estimate_pair(const crn::Net& net, const Plans& plans, Target user,
                       std::string_view item) {
  Estimate total{.source = Source::baseline};
  Contributions reasons;
  const bool explain = plans.front().explain;
  const crn::PerSide<crn::TargetCase> pair{find_target(net, Side::users, user, plans.front()),
                                           find_target(net, Side::items, item, plans.front())};
  for (const Plan& plan : plans) {
    Estimator estimator(net, pair[plan.peers.side], plan);
    add_share(plan, estimator, pair[opposite(plan.peers.side)], total,
              explain ? &reasons : nullptr);
  }
  if (!explain) return total;
  total.because = explanation(net, std::move(reasons), total.value);
  add_ratings(net, pair.users, pair.items.self, total.because);
  return total;
}

std::vector<NumberedPair> numbered(const crn::Net& net, std::span<const Pair> pairs) {
  crn::PerSide<boost::unordered_flat_map<std::string_view, std::optional<Number>,
                                         std::hash<std::string_view>>>
      known;
  const auto number = [&](Side side, std::string_view id) {
    const auto [entry, is_new] = known[side].try_emplace(id);
    if (is_new) entry->second = net.find(side, id);
    return entry->second;
  };
  std::vector<NumberedPair> numbers(pairs.size());
  std::ranges::transform(pairs, numbers.begin(), [&](const Pair& pair) {
    return NumberedPair{number(Side::users, pair.user), number(Side::items, pair.item)};
  });
  return numbers;
}

std::vector<Estimate> estimate_pairs(const crn::Net& net, const Plans& plans,
                                     std::span<const NumberedPair> pairs,
                                     const crn::Workers& workers) {
  // Until it is explained, a pair holds a contribution for every rating behind it.
  constexpr std::size_t most_explained = 128;
  if (plans.front().explain && pairs.size() > most_explained) {
    auto first = estimate_pairs(net, plans, pairs.first(pairs.size() / 2), workers);
    std::ranges::move(estimate_pairs(net, plans, pairs.subspan(first.size()), workers),
                      std::back_inserter(first));
    return first;
  }
  std::vector<Estimate> totals(pairs.size(), {.source = Source::baseline});
  std::vector<Contributions> reasons(plans.front().explain ? pairs.size() : 0);
  for (const Plan& plan : plans) {
    const Side side = plan.peers.side;
    boost::unordered_flat_map<Number, std::size_t> group_of;
    std::vector<std::vector<std::size_t>> groups;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const auto [group, is_new] =
          group_of.try_emplace(pairs[i][side].value_or(UINT32_MAX), groups.size());
      if (is_new) groups.emplace_back();
      groups[group->second].push_back(i);
    }
    for_each_query(net, workers, groups.size(), [&](const crn::Net& view, std::size_t group) {
      const auto target = load_target(view, side, pairs[groups[group].front()][side], plan);
      Estimator estimator(view, target, plan);
      for (const std::size_t i : groups[group]) {
        const auto partner = load_target(view, opposite(side), pairs[i][opposite(side)], plan);
        add_share(plan, estimator, partner, totals[i], reasons.empty() ? nullptr : &reasons[i]);
      }
    });
  }
  for (std::size_t i = 0; i < reasons.size(); ++i) {
    totals[i].because = explanation(net, std::move(reasons[i]), totals[i].value);
    add_ratings(net, load_target(net, Side::users, pairs[i].users, plans.front()), pairs[i].items,
                totals[i].because);
  }
  return totals;
}

}  // namespace cairn::query
