#include "query/explanations.hpp"

#include <cmath>

namespace cairn::query {
namespace {

constexpr std::size_t most_parts = 5;

struct Common {
  const crn::Activation* activation;
  Level y;
};

// What X and Y are measured from in a similarity's numerator.
std::pair<double, double> centres(const crn::Net& net, Workspace& work, Number peer,
                                  std::span<const Common> common) {
  const crn::Formula& formula = work.search.formula();
  if (formula.similarity == Similarity::pearson) {
    return {formula.target.mean(), net.tally(work.target.side, peer).mean()};
  }
  if (formula.similarity == Similarity::residual) {
    return {formula.target_bias, work.search.baselines().of_item(net, peer)};
  }
  if (formula.similarity != Similarity::pearson_pairwise) return {formula.zero, formula.zero};
  double weight = 0;
  double x = 0;
  double y = 0;
  for (const auto& [lit, level] : common) {
    weight += lit->weight;
    x += lit->weight * lit->x;
    y += lit->weight * level;
  }
  return {x / weight, y / weight};
}

std::vector<double> terms_of(const crn::Net& net, Workspace& work, const Plan& plan, Number peer,
                             std::span<const Common> common) {
  std::vector<double> terms(common.size(), 1);
  const Similarity similarity = plan.peers.measure.similarity;
  if (plan.latent || similarity == Similarity::jaccard) return terms;
  const auto [centre_x, centre_y] = centres(net, work, peer, common);
  for (std::size_t i = 0; i < common.size(); ++i) {
    const crn::Activation& lit = *common[i].activation;
    if (similarity == Similarity::agreement) {
      terms[i] =
          lit.weight * crn::agreement(net.scale(), lit.x, common[i].y) *
          crn::rarity(
              net.totals().known[work.target.side],
              static_cast<std::size_t>(net.tally(opposite(work.target.side), lit.number).count));
    } else if (similarity == Similarity::msd) {
      terms[i] = 1 / (1 + std::pow(net.scale().step() * (lit.x - common[i].y), 2));
    } else {
      terms[i] =
          lit.weight * (lit.x - lit.centre - centre_x) * (common[i].y - lit.centre - centre_y);
    }
  }
  return terms;
}

}  // namespace

void add_common_ratings(const crn::Net& net, Workspace& work, const Plan& plan, Number peer,
                        double amount, Contributions& reasons) {
  const crn::Arcs& theirs = net.arcs(work.target.side, peer);
  std::vector<Common> common;
  for (const crn::Activation& activation : work.search.activations()) {
    if (const Level y = theirs.level_of(activation.number); y != 0)
      common.push_back({&activation, y});
  }
  if (common.empty()) return;
  const std::vector<double> terms = terms_of(net, work, plan, peer, common);
  double total = 0;
  for (const double term : terms) total += term;
  if (std::abs(total) < 1e-12) return;
  for (std::size_t i = 0; i < common.size(); ++i) {
    reasons.push_back(
        {opposite(work.target.side), common[i].activation->number, amount * terms[i] / total});
  }
}

void add_reasons(const crn::Net& net, Workspace& work, const Plan& plan, const Contributions& parts,
                 double share, Contributions& reasons) {
  for (const auto& [side, number, amount] : parts) {
    if (side == Side::items || plan.name_users) {
      reasons.push_back({side, number, share * amount});
    } else {
      add_common_ratings(net, work, plan, number, share * amount, reasons);
    }
  }
}

Explanation explanation(const crn::Net& net, Contributions reasons, double score) {
  std::map<std::pair<Side, Number>, double> totals;
  for (const auto& [side, number, amount] : reasons) totals[{side, number}] += amount;
  reasons.clear();
  for (const auto& [who, amount] : totals) {
    if (crn::settled(amount) != 0) reasons.push_back({who.first, who.second, amount});
  }
  const auto order = [&](const Contribution& reason) {
    return std::tuple(-crn::settled(std::abs(reason.amount)), net.name(reason.side, reason.number),
                      reason.side);
  };
  const auto largest = std::span(reasons).first(std::min(most_parts, reasons.size()));
  std::ranges::partial_sort(reasons, reasons.begin() + std::ssize(largest), {}, order);
  Explanation because{.parts = {}, .remainder = score};
  for (const auto& [side, number, amount] : largest) {
    because.parts.push_back({std::string(net.name(side, number)), side == Side::users, amount});
    because.remainder -= amount;
  }
  return because;
}

}  // namespace cairn::query
