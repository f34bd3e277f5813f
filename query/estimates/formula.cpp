#include "query/estimates/formula.hpp"

#include <algorithm>
#include <cmath>

namespace cairn::query {
namespace {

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

double to_value(const Scale& scale, const Plan& plan, double level) {
  if (plan.clip) level = std::clamp<double>(level, 1, scale.levels());
  return scale.low() + (scale.step() * (crn::rounded_score(level) - 1));
}

bool EstimateFormula::needs_biases() const {
  return net_->totals().ratings > 0 &&
         (plan_->baseline_fallback || plan_->center == Center::baseline);
}

RatingSummary EstimateFormula::summary_of(const crn::TargetCase& who) {
  if (who.self) return summary_of(who.side, *who.self);
  return {who.tally, needs_biases() ? baselines_->of_case(*net_, who.arcs, who.tally) : 0};
}

RatingSummary EstimateFormula::summary_of(Side side, Number number) {
  return {net_->tally(side, number), needs_biases() ? baselines_->of(*net_, side, number) : 0};
}

double EstimateFormula::fallback(const RatingSummary& user, const RatingSummary& item) const {
  const crn::Net& net = *net_;
  const Plan& plan = *plan_;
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

std::optional<double> EstimateFormula::combine(const RatingSummary& own,
                                               const RatingSummary& partner,
                                               std::span<const Peer> peers, Contributions* parts) {
  const crn::Net& net = *net_;
  const Plan& plan = *plan_;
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
    return peer.level - expected - baselines_->of(net, side, peer.number);
  });
}

}  // namespace cairn::query
