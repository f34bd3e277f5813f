#include "crn/ranking.hpp"
#include "query/estimates/formula.hpp"
#include "query/lists/scorers/scorers.hpp"
#include "query/peers/similarities.hpp"

#include <algorithm>
#include <memory>

namespace cairn::query {
namespace {

// For each candidate, the k peers nearest to the target that rated it.
class NearestRaters {
 public:
  // One walk down the ranked peers fills every candidate's first k places.
  NearestRaters(const crn::Net& net, Side side, std::span<const crn::Scored> ranked, std::size_t k)
      : places_(net.limit(opposite(side))) {
    std::size_t room = 0;
    for (Number candidate = 0; candidate < places_.size(); ++candidate) {
      const auto raters = static_cast<std::size_t>(net.tally(opposite(side), candidate).count);
      places_[candidate] = {room, room, room + std::min(k, raters)};
      room = places_[candidate].end;
    }
    peers_->resize(room);
    crn::ArcList rated;
    for (const crn::Scored& peer : ranked) {
      net.arcs(side, peer.number).list(rated);
      for (std::size_t i = 0; i < rated.size(); ++i) {
        Places& places = places_[rated.numbers[i]];
        if (places.next == places.end) continue;
        (*peers_)[places.next++] = {peer.score, peer.number, rated.levels[i]};
      }
    }
  }

  [[nodiscard]] std::span<const Peer> of(Number candidate) const {
    const Places& places = places_[candidate];
    return {peers_->data() + places.first, places.next - places.first};
  }

 private:
  struct Places {
    std::size_t first, next, end;
  };
  std::vector<Places> places_;
  crn::Scratch<crn::Buffer<Peer>> peers_;
};

// What scoring and explaining both need.
struct RaterEvidence {
  double estimate(Side side, Number candidate, Contributions* parts) {
    const std::span<const Peer> peers = raters.of(candidate);
    if (peers.empty()) return crn::excluded;
    return formula.combine(own, formula.summary_of(side, candidate), peers, parts)
        .value_or(crn::excluded);
  }

  Similarities similarities;
  CommonRatings common;
  NearestRaters raters;
  EstimateFormula formula;
  RatingSummary own;
};

}  // namespace

Scores score_by_peer_estimates(const crn::Net& net, const crn::TargetCase& target,
                               const Plan& plan) {
  Similarities similarities = compare(net, target, plan);
  CommonRatings common(net, plan, *similarities);
  std::vector<crn::Scored> ranked = similarities->nearest(net, SIZE_MAX, plan.peers.floor);
  crn::sort_best_first(net, target.side, ranked);
  EstimateFormula formula(net, plan);
  const RatingSummary own = formula.summary_of(target);
  const auto evidence = std::make_shared<RaterEvidence>(RaterEvidence{
      std::move(similarities), std::move(common),
      NearestRaters(net, target.side, ranked, plan.peers.k), std::move(formula), own});

  const Side side = opposite(target.side);
  Candidates candidates = Candidates::all(net.limit(side));
  for (Number candidate = 0; double& score : candidates.scores()) {
    score = evidence->estimate(side, candidate++, nullptr);
  }
  return {std::move(candidates), [evidence, side](Number candidate) {
            Contributions peers;
            evidence->estimate(side, candidate, &peers);
            return evidence->common.nameable(std::move(peers));
          }};
}

}  // namespace cairn::query
