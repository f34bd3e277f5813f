#include "query/peers/explanations.hpp"

#include <cmath>
#include <map>
#include <numeric>

namespace cairn::query {
namespace {

constexpr std::size_t most_parts = 5;

struct Common {
  const crn::Activation* activation;
  Level y;
};

// What X and Y are measured from in a similarity's numerator.
std::pair<double, double> centres(const crn::Net& net, crn::Search& search, Number peer,
                                  std::span<const Common> common) {
  const crn::Formula& formula = search.formula();
  if (formula.similarity == Similarity::pearson) {
    return {formula.target.mean(), net.tally(search.side(), peer).mean()};
  }
  if (formula.similarity == Similarity::residual) {
    return {formula.target_bias, search.baselines().of_item(net, peer)};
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

std::vector<double> terms_of(const crn::Net& net, crn::Search& search, const Plan& plan,
                             Number peer, std::span<const Common> common) {
  std::vector<double> terms(common.size(), 1);
  const Similarity similarity = plan.peers.measure.similarity;
  if (plan.latent || similarity == Similarity::jaccard) return terms;
  const auto [centre_x, centre_y] = centres(net, search, peer, common);
  const Scale& scale = net.scale();
  for (std::size_t i = 0; i < common.size(); ++i) {
    const crn::Activation& lit = *common[i].activation;
    if (similarity == Similarity::agreement) {
      terms[i] = lit.weight * crn::agreement(scale, lit.x, common[i].y);
    } else if (similarity == Similarity::msd) {
      terms[i] = 1 / (1 + std::pow(scale.step() * (lit.x - common[i].y), 2));
    } else {
      terms[i] =
          lit.weight * (lit.x - lit.centre - centre_x) * (common[i].y - lit.centre - centre_y);
    }
  }
  return terms;
}

}  // namespace

std::span<const CommonRatings::Share> CommonRatings::shares_of(Number peer) {
  const auto [known, is_new] = shares_.try_emplace(peer);
  std::vector<Share>& shares = known->second;
  if (!is_new) return shares;

  const crn::Arcs& theirs = net_->arcs(search_->side(), peer);
  const auto activations = search_->activations();
  std::vector<Common> common(activations.size());
  std::size_t count = 0;
  for (const crn::Activation& activation : activations) {
    common[count] = {&activation, theirs.level_of(activation.number)};
    count += common[count].y != 0 ? 1U : 0U;
  }
  common.resize(count);
  if (common.empty()) return shares;

  const std::vector<double> terms = terms_of(*net_, *search_, *plan_, peer, common);
  const double total = std::accumulate(terms.begin(), terms.end(), 0.0);
  if (std::abs(total) < 1e-12) return shares;
  shares.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    shares.push_back(
        {static_cast<std::size_t>(common[i].activation - activations.data()), terms[i] / total});
  }
  return shares;
}

Contributions CommonRatings::divide(const Contributions& peers) {
  const auto activations = search_->activations();
  std::vector<double> amounts(activations.size());
  for (const Contribution& peer : peers) {
    for (const auto& [activation, part] : shares_of(peer.number)) {
      amounts[activation] += peer.amount * part;
    }
  }
  Contributions reasons;
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    if (amounts[i] == 0) continue;
    reasons.push_back({opposite(search_->side()), activations[i].number, amounts[i]});
  }
  return reasons;
}

Contributions CommonRatings::nameable(Contributions peers) {
  return search_->side() == Side::items || plan_->name_users ? std::move(peers) : divide(peers);
}

void add_reasons(const Contributions& more, double share, Contributions& reasons) {
  for (const auto& [side, number, amount] : more) reasons.push_back({side, number, share * amount});
}

Explanation explanation(const crn::Net& net, Contributions reasons, double score) {
  std::map<std::pair<Side, Number>, double> totals;
  for (const auto& [side, number, amount] : reasons) totals[{side, number}] += amount;
  reasons.clear();
  for (const auto& [who, amount] : totals) {
    if (crn::rounded_score(amount) != 0) reasons.push_back({who.first, who.second, amount});
  }
  const auto order = [&](const Contribution& reason) {
    return std::tuple(-crn::rounded_score(std::abs(reason.amount)),
                      net.name(reason.side, reason.number), reason.side);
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
