#include "query/estimates/estimates.hpp"

#include <cmath>

namespace cairn::query {
namespace {

bool needs_bias(const crn::Net& net, const Plan& plan) {
  return net.totals().ratings > 0 && (plan.baseline_fallback || plan.center == Center::baseline);
}

// A tie goes to the higher value.
double vote(const Scale& scale, Side side, std::span<const Peer> peers, Contributions* parts) {
  std::array<std::optional<double>, Scale::max_levels + 1> backing;
  for (const Peer& peer : peers)
    backing[peer.level] = backing[peer.level].value_or(0) + peer.similarity;
  double most = crn::excluded;
  for (const Peer& peer : peers) most = std::max(most, *backing[peer.level]);
  // Each similarity was rounded, so sums that are equal on paper differ a little.
  const double tied = most - (1e-9 * std::abs(most));
  Level winner = 0;
  for (const Peer& peer : peers) {
    if (*backing[peer.level] >= tied) winner = std::max(winner, peer.level);
  }
  const double value = scale.value_of(winner);
  for (const Peer& peer :
       parts != nullptr && *backing[winner] != 0 ? peers : std::span<const Peer>()) {
    if (peer.level == winner)
      parts->push_back({side, peer.number, value * peer.similarity / *backing[winner]});
  }
  return value;
}

}  // namespace

RatingSummary summary_of(const crn::Net& net, Workspace& work, const Plan& plan,
                         const crn::TargetCase& who) {
  if (who.self) return summary_of(net, work, plan, who.side, *who.self);
  return {who.tally,
          needs_bias(net, plan) ? work.search.baselines().of_case(net, who.arcs, who.tally) : 0};
}

RatingSummary summary_of(const crn::Net& net, Workspace& work, const Plan& plan, Side side,
                         Number number) {
  return {net.tally(side, number),
          needs_bias(net, plan) ? work.search.baselines().of(net, side, number) : 0};
}

double to_value(const Scale& scale, const Plan& plan, double level) {
  if (plan.clip) level = std::clamp<double>(level, 1, scale.levels());
  return scale.low() + (scale.step() * (crn::rounded_score(level) - 1));
}

double fallback(const crn::Net& net, const Plan& plan, const RatingSummary& user,
                const RatingSummary& item) {
  double level = (1 + net.scale().levels()) / 2.0;
  if (net.totals().ratings > 0 && plan.baseline_fallback) {
    level = net.totals().mean_level() + user.bias + item.bias;
  } else if (user.tally.count > 0) {
    level = user.tally.mean();
  } else if (net.totals().ratings > 0) {
    level = net.totals().mean_level();
  }
  // A vote's answer is always a value of the scale.
  return to_value(net.scale(), plan, plan.vote ? std::round(level) : level);
}

std::optional<double> combine(const crn::Net& net, Workspace& work, const Plan& plan,
                              const RatingSummary& own, const RatingSummary& partner,
                              std::span<const Peer> peers, Contributions* parts) {
  const Scale& scale = net.scale();
  const Side side = plan.peers.side;
  double weight = 0;
  for (const Peer& peer : peers) weight += std::abs(peer.similarity);
  if (weight == 0) return {};
  if (plan.vote) return vote(scale, side, peers, parts);
  weight += plan.damping;

  const auto around = [&](double centre, auto deviation) {
    double sum = 0;
    for (const Peer& peer : peers) sum += peer.similarity * deviation(peer);
    for (const Peer& peer : parts != nullptr ? peers : std::span<const Peer>()) {
      parts->push_back(
          {side, peer.number, scale.step() * peer.similarity * deviation(peer) / weight});
    }
    return to_value(scale, plan, centre + (sum / weight));
  };
  switch (plan.center) {
    case Center::none: {
      // With negative peers the weights do not add up to 1, so it matters where the value 0 lies.
      const double zero = crn::level_of_zero(scale);
      return around(zero, [&](const Peer& peer) { return peer.level - zero; });
    }
    case Center::mean:
      return around(own.tally.mean(), [&](const Peer& peer) {
        return peer.level - net.tally(side, peer.number).mean();
      });
    case Center::zscore:
      return around(own.tally.mean(), [&, spread = own.tally.deviation()](const Peer& peer) {
        const crn::Tally tally = net.tally(side, peer.number);
        const double deviation = tally.deviation();
        return deviation > 0 ? spread * (peer.level - tally.mean()) / deviation : 0;
      });
    case Center::baseline:
      break;
  }
  const double expected = net.totals().mean_level() + partner.bias;
  return around(expected + own.bias, [&](const Peer& peer) {
    return peer.level - expected - work.search.baselines().of(net, side, peer.number);
  });
}

Estimator::Estimator(const crn::Net& net, Workspace& work, const Plan& plan)
    : net_(&net), work_(&work), plan_(&plan), own_(summary_of(net, work, plan, work.target)) {}

std::optional<Estimate> Estimator::from_peers(const crn::TargetCase& partner,
                                              const RatingSummary& other, Contributions* parts) {
  Workspace& work = *work_;
  const PeerSpec& spec = plan_->peers;
  if (!std::exchange(searched_, true)) work.compare(*net_, *plan_);
  const crn::ArcList& candidates = partner.arcs;
  crn::Buffer<double>& scores = work.candidate_scores;
  scores.resize(candidates.size());
  for (std::size_t i = 0; i < candidates.size(); ++i)
    scores[i] = work.search.similarity(candidates.numbers[i]);
  crn::choose_best(*net_, spec.side, scores, spec.k, spec.floor, work.neighbors,
                   candidates.numbers);
  work.peers.resize(work.neighbors.size());
  std::ranges::transform(work.neighbors, work.peers.begin(), [&](const crn::Scored& peer) {
    return Peer{peer.score * partner.weight(peer.position), peer.number,
                candidates.levels[peer.position]};
  });
  const auto value = combine(*net_, work, *plan_, own_, other, work.peers, parts);
  if (!value) return {};
  return Estimate{*value, static_cast<std::uint32_t>(work.peers.size()), Source::neighbors,
                  plan_->lag};
}

std::optional<Estimate> Estimator::from_factors(Number partner, Contributions* parts) {
  if (!folded_) folded_.emplace(*plan_->model, *net_, work_->target);
  const auto level = folded_->level(partner);
  if (!level || folded_->support() == 0) return {};
  if (parts != nullptr) {
    Contributions in_levels;
    folded_->contributions(partner, in_levels);
    for (const auto& [side, number, amount] : in_levels)
      parts->push_back({side, number, amount * net_->scale().step()});
  }
  return Estimate{to_value(net_->scale(), *plan_, *level), folded_->support(), Source::neighbors,
                  plan_->lag};
}

Estimate Estimator::estimate(const crn::TargetCase& partner, Contributions* parts) {
  const RatingSummary other = summary_of(*net_, *work_, *plan_, partner);
  if (partner.arcs.size() > 0 && work_->target.arcs.size() > 0) {
    auto found = plan_->factorises() ? from_factors(*partner.self, parts)
                                     : from_peers(partner, other, parts);
    if (found) return std::move(*found);
  }
  const bool by_users = partner.side == Side::items;
  return {fallback(*net_, *plan_, by_users ? own_ : other, by_users ? other : own_), 0,
          Source::baseline};
}

}  // namespace cairn::query
