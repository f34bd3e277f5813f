#include "query/estimates/pairs.hpp"

#include "query/batches.hpp"
#include "query/peers/explanations.hpp"
#include "query/peers/recency.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

namespace cairn::query {
namespace {

// Adds one plan's share to an estimate, and to the contributions behind it.
void add_share(const crn::Net& net, Workspace& work, const Plan& plan, Estimator& estimator,
               Estimate& total, Contributions* reasons) {
  weigh_by_age(net, plan, work.partner);
  Contributions parts;
  const Estimate share = estimator.estimate(work.partner, reasons != nullptr ? &parts : nullptr);
  total.value += plan.share * share.value;
  total.neighbors += share.neighbors;
  if (share.source == Source::neighbors) total.source = Source::neighbors;
  if (share.lag) total.lag = share.lag;
  if (reasons != nullptr) add_reasons(net, work, plan, parts, plan.share, *reasons);
}

}  // namespace

Estimate estimate_pair(const crn::Net& net, const Plans& plans, Target user,
                       std::string_view item) {
  Estimate total{.source = Source::baseline};
  Contributions reasons;
  const bool explain = plans.front().explain;
  const Lease work;
  for (const Plan& plan : plans) {
    const bool by_users = plan.peers.side == Side::users;
    present(net, Side::users, user, by_users ? work->target : work->partner);
    present(net, Side::items, item, by_users ? work->partner : work->target);
    Estimator estimator(net, *work, plan);
    add_share(net, *work, plan, estimator, total, explain ? &reasons : nullptr);
  }
  if (explain) total.because = explanation(net, std::move(reasons), total.value);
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
    for_each_query(net, workers, groups.size(),
                   [&](const crn::Net& view, Workspace& work, std::size_t group) {
                     present(view, side, pairs[groups[group].front()][side], work.target);
                     Estimator estimator(view, work, plan);
                     for (const std::size_t i : groups[group]) {
                       present(view, opposite(side), pairs[i][opposite(side)], work.partner);
                       add_share(view, work, plan, estimator, totals[i],
                                 reasons.empty() ? nullptr : &reasons[i]);
                     }
                   });
  }
  for (std::size_t i = 0; i < reasons.size(); ++i)
    totals[i].because = explanation(net, std::move(reasons[i]), totals[i].value);
  return totals;
}

}  // namespace cairn::query
