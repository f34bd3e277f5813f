// The default list. It finds the target's peers, weights them, and adds up what they liked.
// docs/methods.md gives the formula, and crn/list_constants.hpp its constants.
//
// The words here are those of a list for a user. For an audience, exchange users and items.

#include "crn/fit.hpp"
#include "crn/kernels/support.hpp"
#include "crn/list_constants.hpp"
#include "crn/preference.hpp"
#include "query/lists/scorers/chosen_peers.hpp"
#include "query/lists/scorers/scorers.hpp"
#include "query/peers/similarities.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

namespace cairn::query {
namespace {

namespace constants = crn::list_constants;
using LevelTable = std::array<float, Scale::max_levels + 1>;

// What the peers and the target rated. Each item has a column, and later a candidate at the same
// position.
struct PeerRatings {
  crn::Scratch<crn::Renumbering> columns;
  crn::Scratch<crn::PeerMatrix> matrix;
  crn::Scratch<crn::Buffer<std::int32_t>> raters;  ///< By column: the item's, in the whole store.
  std::vector<Number> own_columns;                 ///< By arc of the target.
};

PeerRatings ratings_of(const crn::Net& net, const crn::TargetCase& target,
                       const ChosenPeers& peers) {
  const Side listed = opposite(target.side);
  PeerRatings ratings;
  ratings.columns->reset(net.limit(listed));
  ratings.matrix->load(net.scale(), peers.arcs, *ratings.columns);
  ratings.own_columns.resize(target.arcs.size());
  ratings.columns->add(target.arcs.numbers, ratings.own_columns.data());
  crn::gather_counts(net, listed, *ratings.columns, *ratings.raters);
  return ratings;
}

std::vector<float> fitted_weights(const Scale& scale, const crn::TargetCase& target,
                                  const ChosenPeers& peers, const PeerRatings& ratings,
                                  const Plan& plan) {
  const crn::Scratch<crn::Buffer<float>> importances;
  crn::rarity_weights(*ratings.raters, constants::fit_rarity, *importances);

  // The fit is mostly of what the target rated, and only a little of how.
  const crn::Preference preference(scale);
  std::vector<crn::Regression::Entry> wanted(target.arcs.size());
  double own_importance = 0;
  for (std::size_t arc = 0; arc < wanted.size(); ++arc) {
    const double liking = preference.of(target.arcs.levels[arc]);
    const double value = constants::least_target + ((1 - constants::least_target) * liking);
    wanted[arc] = {ratings.own_columns[arc], static_cast<float>(value * target.weight(arc))};
    own_importance += (*importances)[ratings.own_columns[arc]];
  }

  // With the mean importance in it, the ridge means the same for popular and for rare items.
  const double mean_importance =
      static_cast<float>(own_importance) / static_cast<double>(wanted.size());
  const double ridge = plan.ridge * constants::ridge_unit * mean_importance *
                       std::pow(peers.mean_size, constants::ridge_growth) *
                       (1 + (constants::short_caution * peers.shortness));
  return crn::fit(*ratings.matrix, {wanted, *importances, peers.priors, ridge}, plan.fit_steps);
}

// What a peer's rating at each level passes on of the peer's weight.
LevelTable support_by_level(const Scale& scale) {
  const crn::Preference preference(scale);
  LevelTable table{};
  for (int level = 1; level <= scale.levels(); ++level) {
    table[static_cast<std::size_t>(level)] =
        std::min(1.0F, static_cast<float>(preference.of(level)) / constants::full_support);
  }
  return table;
}

// From 0 to 1: how much the peers look like a small sample of users drawn by chance. Such a sample
// only estimates popularity, which the store knows exactly. It must follow the fit.
double chance_of(const crn::Net& net, const crn::TargetCase& target, const ChosenPeers& peers,
                 PeerRatings& ratings) {
  const double smallness = 1 - (static_cast<double>(peers.ratings) / constants::ample_ratings);
  if (smallness <= 0 || target.side != Side::users) return 0;
  const crn::Scratch<crn::Buffer<std::int32_t>> counts;
  counts->assign(ratings.raters->size(), 0);
  ratings.matrix->add_present(std::vector<float>(peers.numbers.size(), 1), counts->data());

  // The peers were chosen for the target's items, so only the other items are evidence. Each counts
  // for one rating less than it has, since an item that one user rated can show no coincidence.
  auto in_store = static_cast<double>(net.totals().ratings - net.totals().known.items);
  for (const Number column : ratings.own_columns) {
    (*counts)[column] = 0;
    in_store -= std::max((*ratings.raters)[column] - 1, 0);
  }
  double sampled = 0;
  double coincidences = 0;
  for (std::size_t column = 0; column < counts->size(); ++column) {
    const auto count = static_cast<float>((*counts)[column]);
    const auto raters = static_cast<float>(std::max((*ratings.raters)[column], 1));
    sampled += count * (raters - 1) / raters;
    coincidences += count * (count - 1) / raters;
  }
  if (sampled == 0) return 0;
  const double share = sampled / in_store;
  const double lift = coincidences / (sampled * share);
  const double doubt = std::clamp(1 - ((lift - 1) / constants::telling_lift), 0.0, 1.0);
  return static_cast<float>(smallness * (1 - share) * doubt);
}

// A fit to peers who look like chance is a fit to noise, so the weights go that far back to a vote.
void move_towards_vote(double chance, std::span<const float> priors, std::span<float> weights) {
  double total = 0;
  for (const float weight : weights) total += std::abs(weight);
  const auto kept = static_cast<float>(1 - chance);
  const auto moved = static_cast<float>(chance * total);
  for (std::size_t v = 0; v < weights.size(); ++v) {
    weights[v] = (kept * weights[v]) + (moved * priors[v]);
  }
}

// Peers who share one item among their hundreds mostly share what everyone has rated. So the
// shorter the profile, the more the list leans away from what is popular.
crn::SupportFormula formula_for(const ChosenPeers& peers, double chance, float unit,
                                const Plan& plan) {
  return {
      .unit = unit,
      .count_offset = static_cast<float>(2 + (constants::short_caution * peers.shortness)),
      .novelty = static_cast<float>(plan.novelty + (constants::short_novelty * peers.shortness) -
                                    (constants::chance_novelty * chance))};
}

// What an explanation needs once the scores are made.
struct SupportEvidence {
  Contributions reasons(Number candidate) {
    const Side side = similarities->side();
    const double worth = formula.worth(net->tally(opposite(side), candidate).count);
    Contributions parts;
    for (std::size_t peer = 0; peer < peers.numbers.size(); ++peer) {
      const std::int32_t term = matrix->term(peer, peers.arcs[peer]->level_of(candidate));
      if (term != 0) parts.push_back({side, peers.numbers[peer], term * worth});
    }
    return common.nameable(std::move(parts));
  }

  const crn::Net* net;
  CommonRatings common;
  Similarities similarities;
  ChosenPeers peers;
  crn::Scratch<crn::PeerMatrix> matrix;
  crn::SupportFormula formula;
};

}  // namespace

Scores score_by_peer_support(const crn::Net& net, const crn::TargetCase& target, const Plan& plan) {
  const Side listed = opposite(target.side);
  Similarities similarities = compare(net, target, plan);
  ChosenPeers peers = choose_peers(net, target, *similarities, plan);
  if (peers.numbers.empty()) return {Candidates::none(net.limit(listed))};
  PeerRatings ratings = ratings_of(net, target, peers);

  std::vector<float> weights =
      plan.fit_steps > 0 ? fitted_weights(net.scale(), target, peers, ratings, plan) : peers.priors;
  const double chance = plan.fit_steps > 0 ? chance_of(net, target, peers, ratings) : 0;
  if (chance > 0) move_towards_vote(chance, peers.priors, weights);
  const float unit = crn::scale_to_units(weights, INT16_MAX);
  const crn::Scratch<crn::Buffer<std::int32_t>> support;
  support->assign(ratings.raters->size(), 0);
  ratings.matrix->add_levels(weights, support_by_level(net.scale()).data(), support->data());

  const crn::SupportFormula formula = formula_for(peers, chance, unit, plan);
  Scores scores{Candidates(std::move(ratings.columns))};
  crn::score_support(support->data(), ratings.raters->data(), formula,
                     scores.candidates.padded_scores());
  if (!plan.explain) return scores;
  const auto evidence = std::make_shared<SupportEvidence>(
      SupportEvidence{&net, CommonRatings(net, plan, *similarities), std::move(similarities),
                      std::move(peers), std::move(ratings.matrix), formula});
  scores.reasons = [evidence](Number candidate) { return evidence->reasons(candidate); };
  return scores;
}

}  // namespace cairn::query
