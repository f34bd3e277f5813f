#include "crn/kernels/support.hpp"
#include "query/lists/scorers/refit.hpp"
#include "query/lists/scorers/scorers.hpp"
#include "query/peers/similarities.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

namespace cairn::query {
namespace {

struct WeightedPeers {
  Similarities similarities;
  double overlap = 0;  ///< How many ratings the target shares with a case taken at random.
  std::vector<Number> numbers = {};
  std::vector<const crn::Arcs*> arcs = {};
  std::vector<double> weights = {};
};

WeightedPeers find_peers(const crn::Net& net, const crn::TargetCase& target, const Plan& plan) {
  WeightedPeers peers{compare(net, target, plan)};
  for (const crn::Activation& activation : peers.similarities->activations())
    peers.overlap += static_cast<double>(activation.arcs->size());
  const double overlap = peers.overlap /= net.totals().known[target.side];
  // The less overlap, the more peers are needed, and the less their order means.
  const auto more = static_cast<std::size_t>(plan.widens ? 700 / (1 + (overlap * overlap)) : 0);
  const auto nearest = peers.similarities->nearest(net, plan.peers.k + more, plan.peers.floor);
  double best = 0;
  for (const crn::Scored& peer : nearest) best = std::max(best, peer.score);
  const double usual = std::min(1.5 + (0.55 * std::log2(1 + overlap)), 3.5);
  const auto sharpness = static_cast<float>(plan.sharpness.value_or(usual));
  for (const crn::Scored& peer : nearest) {
    peers.numbers.push_back(peer.number);
    peers.weights.push_back(
        std::max(std::pow(static_cast<float>(peer.score / best), sharpness), 1e-12F));
  }
  net.gather(target.side, peers.numbers, peers.arcs);
  return peers;
}

crn::SupportFormula formula_of(const crn::Net& net, const crn::TargetCase& target, const Plan& plan,
                               const WeightedPeers& peers, double unit) {
  double total = 0;
  double squares = 0;
  double ratings = 0;
  for (std::size_t i = 0; i < peers.weights.size(); ++i) {
    total += peers.weights[i];
    squares += peers.weights[i] * peers.weights[i];
    ratings += peers.weights[i] * static_cast<double>(peers.arcs[i]->size());
  }
  const auto [users, items] = net.totals().known;
  const double trust =
      std::clamp((users - 200.0) / 400, 0.0, 1.0) * std::min(std::pow(4000.0 / items, 2), 1.0);
  const double hedge = !plan.hedged || total == 0
                           ? 0
                           : 140 * trust * (squares / total) /
                                 static_cast<double>(target.arcs.size()) / (1 + (total / 30)) /
                                 (1 + std::pow(peers.overlap, 2));
  return {.unit = unit,
          .chance = ratings / static_cast<double>(net.totals().ratings),
          .novelty = plan.novelty.value_or(0.22),
          .hedge = hedge,
          .preference = crn::Preference(net.scale())};
}

}  // namespace

Scores score_by_peer_support(const crn::Net& net, const crn::TargetCase& target, const Plan& plan) {
  const Side side = opposite(target.side);
  const auto peers = std::make_shared<WeightedPeers>(find_peers(net, target, plan));
  Scores scores{Candidates::all(net.limit(side))};
  std::function<double(std::size_t peer, Level level, double raters)> term;
  if (plan.refit > 0) {
    const auto refit = std::make_shared<Refit>();
    refit->run(net, target, peers->arcs, peers->weights, plan.refit, plan.ridge);
    const auto lift = [&plan](double raters) -> double {
      return std::pow(static_cast<float>(raters + 1),
                      static_cast<float>(-plan.novelty.value_or(0)));
    };
    for (Number candidate = 0; double& score : scores.candidates.scores()) {
      const auto raters = static_cast<double>(net.tally(side, candidate).count);
      score = crn::rounded_score(refit->fitted()[candidate++] * lift(raters));
      if (score <= 0) score = crn::excluded;
    }
    term = [=](std::size_t peer, Level level, double raters) {
      return refit->weights()[peer] * refit->worth(level) * lift(raters);
    };
  } else {
    const auto spread = std::make_shared<crn::Spread>();
    const auto sums = std::make_shared<crn::Buffer<std::uint32_t>>();
    const auto preferences = crn::Preference(net.scale()).by_level();
    spread->reset(net.scale(), peers->arcs.size(), 1);
    for (std::size_t i = 0; i < peers->arcs.size(); ++i)
      spread->add(*peers->arcs[i], peers->weights[i], preferences.data());
    crn::TallyPages tallies;
    tallies.load(net, side);
    const auto formula = formula_of(net, target, plan, *peers, spread->unit());
    crn::Buffer<float> support(crn::padded(net.limit(side)));
    spread->run(crn::NumberSpace::of(net, side), *sums, [&](crn::Range page) {
      crn::score_support(&(*sums)[page.first], tallies.from(page.first), formula,
                         {&support[page.first], page.size()});
    });
    std::ranges::copy(support, scores.candidates.padded_scores().begin());
    scores.source = [sums](Number n) {
      return (*sums)[n] > 0 ? Source::neighbors : Source::popular;
    };
    term = [=](std::size_t peer, Level level, double raters) {
      return spread->term(peer, level) * formula.worth(raters);
    };
  }
  const auto common = std::make_shared<CommonRatings>(net, plan, *peers->similarities);
  scores.reasons = [&net, side, peers, common, term](Number candidate) {
    const auto raters = static_cast<double>(net.tally(side, candidate).count);
    Contributions parts;
    for (std::size_t i = 0; i < peers->arcs.size(); ++i) {
      if (const Level level = peers->arcs[i]->level_of(candidate))
        parts.push_back({opposite(side), peers->numbers[i], term(i, level, raters)});
    }
    return common->nameable(std::move(parts));
  };
  return scores;
}

}  // namespace cairn::query
