#include "query/estimates/estimator.hpp"

#include "crn/ranking.hpp"

#include <algorithm>

namespace cairn::query {

Estimator::Estimator(const crn::Net& net, const crn::TargetCase& target, const Plan& plan)
    : net_(&net),
      target_(&target),
      plan_(&plan),
      formula_(net, plan),
      own_(formula_.summary_of(target)) {}

// The target's nearest among those who share a rating with the partner.
std::vector<Peer> Estimator::peers_among(const crn::TargetCase& partner) {
  if (!similarities_) similarities_ = compare(*net_, *target_, *plan_);
  const crn::Search& search = **similarities_;
  const crn::ArcList& candidates = partner.arcs;
  const crn::Scratch<crn::Buffer<double>> scores;
  scores->resize(candidates.size());
  std::ranges::transform(candidates.numbers, scores->begin(),
                         [&](Number candidate) { return search.similarity(candidate); });

  const PeerSpec& spec = plan_->peers;
  const crn::Scratch<std::vector<crn::Scored>> nearest;
  crn::choose_best(*net_, spec.side, *scores, spec.k, spec.floor, *nearest, candidates.numbers);
  std::vector<Peer> peers(nearest->size());
  std::ranges::transform(*nearest, peers.begin(), [&](const crn::Scored& peer) {
    return Peer{peer.score * partner.weight(peer.position), peer.number,
                candidates.levels[peer.position]};
  });
  return peers;
}

std::optional<Estimate> Estimator::from_peers(const crn::TargetCase& partner,
                                              const RatingSummary& other, Contributions* reasons) {
  const std::vector<Peer> peers = peers_among(partner);
  Contributions parts;
  const auto value = formula_.combine(own_, other, peers, reasons != nullptr ? &parts : nullptr);
  if (!value) return {};
  if (reasons != nullptr) {
    if (!common_) common_.emplace(*net_, *plan_, **similarities_);
    add_reasons(common_->nameable(std::move(parts)), 1, *reasons);
  }
  return Estimate{*value, static_cast<std::uint32_t>(peers.size()), Source::neighbors, plan_->lag};
}

std::optional<Estimate> Estimator::from_factors(Number partner, Contributions* reasons) {
  if (!folded_) folded_.emplace(*plan_->model, *net_, *target_);
  const auto level = folded_->level(partner);
  if (!level || folded_->support() == 0) return {};
  if (reasons != nullptr) {
    Contributions in_levels;
    folded_->contributions(partner, in_levels);
    add_reasons(in_levels, net_->scale().step(), *reasons);
  }
  return Estimate{to_value(net_->scale(), *plan_, *level), folded_->support(), Source::neighbors,
                  plan_->lag};
}

Estimate Estimator::estimate(const crn::TargetCase& partner, Contributions* reasons) {
  const RatingSummary other = formula_.summary_of(partner);
  if (partner.arcs.size() > 0 && target_->arcs.size() > 0) {
    auto found = plan_->factorises() ? from_factors(*partner.self, reasons)
                                     : from_peers(partner, other, reasons);
    if (found) return std::move(*found);
  }
  const double value =
      partner.side == Side::items ? formula_.fallback(own_, other) : formula_.fallback(other, own_);
  return {value, 0, Source::baseline};
}

}  // namespace cairn::query
