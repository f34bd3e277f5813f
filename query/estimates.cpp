#include "query/estimates.hpp"

#include "query/batches.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <cmath>

namespace cairn::query {

Estimator::Estimator(const crn::Net& net, Workspace& work, const Plan& plan)
    : net_(&net), work_(&work), plan_(plan) {
  if (net.totals().ratings > 0 && (plan.baseline_fallback || plan.center == Center::baseline)) {
    target_bias_ = work.baselines.of_case(net, work.target.arcs, work.target.tally);
  }
}

void Estimator::search() {
  if (!searched_) work_->search.run(*net_, work_->target, plan_.measure);
  searched_ = true;
}

double Estimator::baseline(std::optional<Number> item) const {
  return net_->totals().mean_level() + target_bias_ +
         (item ? work_->baselines.of_item(*net_, *item) : 0);
}

double Estimator::to_value(double level) const {
  const Scale& scale = net_->scale();
  if (plan_.clip) level = std::clamp<double>(level, 1, scale.levels());
  return scale.low() + (scale.step() * (crn::settled(level) - 1));
}

double Estimator::combine(Number item, std::span<const Peer> peers) const {
  const auto average = [&](auto deviation) {
    double sum = 0;
    double weight = plan_.damping;
    for (const Peer& peer : peers) {
      sum += peer.similarity * deviation(peer);
      weight += std::abs(peer.similarity);
    }
    return weight > 0 ? sum / weight : 0;
  };
  const crn::Net& net = *net_;
  if (plan_.center == Center::none) {
    // With negative peers the weights do not add up to 1, so the average must be of values.
    const Scale& scale = net.scale();
    const double value = average([&](const Peer& peer) { return scale.value_of(peer.level); });
    return 1 + ((value - scale.low()) / scale.step());
  }
  if (plan_.center == Center::mean) {
    return work_->target.tally.mean() + average([&](const Peer& peer) {
             return peer.level - net.tally(Side::users, peer.number).mean();
           });
  }
  const double expected = baseline(item) - target_bias_;
  return expected + target_bias_ + average([&](const Peer& peer) {
           return peer.level - expected - work_->baselines.of_user(net, peer.number);
         });
}

namespace {

bool carry_weight(std::span<const Peer> peers) {
  return std::ranges::any_of(peers, [](const Peer& peer) { return peer.similarity != 0; });
}

}  // namespace

Estimate Estimator::estimate(std::optional<Number> item) {
  Workspace& work = *work_;
  if (item && work.target.arcs.size() > 0) {
    search();
    const crn::ArcList& raters = work.listed;
    net_->arcs(Side::items, *item).list(work.listed);
    const double* const similarities = work.search.similarities().data();
    work.scores.resize(raters.size());
    for (std::size_t i = 0; i < raters.size(); ++i)
      work.scores[i] = similarities[raters.numbers[i]];
    crn::choose_best(*net_, Side::users, work.scores, plan_.k, plan_.floor, work.best,
                     raters.numbers);
    work.peers.resize(work.best.size());
    std::ranges::transform(work.best, work.peers.begin(), [&](const crn::Scored& peer) {
      return Peer{peer.score, peer.number, raters.levels[peer.position]};
    });
    if (carry_weight(work.peers)) {
      return {to_value(combine(*item, work.peers)), static_cast<std::uint32_t>(work.peers.size())};
    }
  }
  double level = (1 + net_->scale().levels()) / 2.0;
  if (net_->totals().ratings > 0 && plan_.baseline_fallback) {
    level = baseline(item);
  } else if (work.target.tally.count > 0) {
    level = work.target.tally.mean();
  } else if (net_->totals().ratings > 0) {
    level = net_->totals().mean_level();
  }
  return {to_value(level), 0, Source::baseline};
}

// One walk down the ranked users deals each item its first k raters.
void Estimator::estimate_all() {
  search();
  Workspace& work = *work_;
  const crn::Net& net = *net_;
  crn::choose_best(net, Side::users, work.search.similarities(), SIZE_MAX, plan_.floor,
                   work.neighbors);
  crn::sort_best_first(net, Side::users, work.neighbors);

  struct Hand {
    std::size_t first, next, end;
  };
  std::vector<Hand> hands(net.limit(Side::items));
  std::size_t room = 0;
  for (Number item = 0; item < hands.size(); ++item) {
    const auto raters = static_cast<std::size_t>(net.tally(Side::items, item).count);
    hands[item] = {room, room, room + std::min(plan_.k, raters)};
    room = hands[item].end;
  }
  work.peers.resize(room);
  for (const crn::Scored& neighbor : work.neighbors) {
    net.arcs(Side::users, neighbor.number).list(work.listed);
    for (std::size_t i = 0; i < work.listed.size(); ++i) {
      Hand& hand = hands[work.listed.numbers[i]];
      if (hand.next == hand.end) continue;
      work.peers[hand.next++] = {neighbor.score, neighbor.number, work.listed.levels[i]};
    }
    net.release();
  }
  work.scores.resize(hands.size());
  for (Number item = 0; item < hands.size(); ++item) {
    const std::span peers(work.peers.data() + hands[item].first,
                          hands[item].next - hands[item].first);
    work.scores[item] = carry_weight(peers) ? to_value(combine(item, peers)) : crn::excluded;
  }
}

std::vector<Estimate> estimate_pairs(const crn::Net& net, std::span<const Pair> pairs,
                                     const Plan& plan, const crn::Workers& workers) {
  using Hash = std::hash<std::string_view>;
  boost::unordered_flat_map<std::string_view, std::optional<Number>, Hash> known_items;
  boost::unordered_flat_map<std::string_view, std::size_t, Hash> group_of_user;
  std::vector<std::vector<std::size_t>> groups;
  std::vector<std::optional<Number>> items(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto [group, new_user] = group_of_user.try_emplace(pairs[i].user, groups.size());
    if (new_user) groups.emplace_back();
    groups[group->second].push_back(i);
    const auto [item, new_item] = known_items.try_emplace(pairs[i].item);
    if (new_item) item->second = net.find(Side::items, pairs[i].item);
    items[i] = item->second;
  }
  std::vector<Estimate> estimates(pairs.size());
  for_each_query(net, workers, groups.size(),
                 [&](const crn::Net& view, Workspace& work, std::size_t group) {
                   work.aim_at(view, pairs[groups[group].front()].user);
                   Estimator estimator(view, work, plan);
                   for (const std::size_t i : groups[group])
                     estimates[i] = estimator.estimate(items[i]);
                 });
  return estimates;
}

}  // namespace cairn::query
