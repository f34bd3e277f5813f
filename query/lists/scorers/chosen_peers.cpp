#include "query/lists/scorers/chosen_peers.hpp"

#include "crn/kernels/support.hpp"
#include "crn/list_constants.hpp"
#include "crn/ranking.hpp"
#include "crn/renumbering.hpp"
#include "crn/scratch.hpp"

#include <algorithm>

namespace cairn::query {
namespace {

namespace constants = crn::list_constants;

// An account that has rated nearly everything says nothing of taste, yet would make every list
// that it joins many times slower. Returns how many ratings the others have.
double drop_giants(const crn::Net& net, std::vector<crn::Scored>& nearest) {
  const double mean = static_cast<double>(net.totals().ratings) / net.totals().known.users;
  const double most = constants::giant_factor * std::max(mean, 10.0);
  crn::CountReader count_of(net, Side::users);
  double ratings = 0;
  std::erase_if(nearest, [&](const crn::Scored& peer) {
    const double count = *count_of(peer.number);
    ratings += count > most ? 0 : count;
    return count > most;
  });
  return ratings;
}

// Long profiles say more and cost more, so fewer of them are taken, and more of short ones.
std::vector<crn::Scored> nearest_peers(const crn::Net& net, const crn::Search& search,
                                       const Plan& plan) {
  std::vector<crn::Scored> nearest = search.nearest(net, plan.peers.k, plan.peers.floor);
  if (search.side() == Side::items) return nearest;
  const bool may_be_more = nearest.size() == plan.peers.k;
  const double ratings = drop_giants(net, nearest);
  if (plan.rule.k) return nearest;
  if (plan.fit_steps > 0 && may_be_more && ratings < constants::few_ratings) {
    const double wanted =
        static_cast<double>(plan.peers.k) * constants::few_ratings / std::max(ratings, 1.0);
    nearest = search.nearest(net, std::min(static_cast<std::size_t>(wanted), constants::most_peers),
                             plan.peers.floor);
    drop_giants(net, nearest);
  }
  if (ratings <= constants::enough_ratings) return nearest;
  const double enough = static_cast<double>(nearest.size()) * constants::enough_ratings / ratings;
  crn::keep_best(net, Side::users,
                 std::max(static_cast<std::size_t>(enough), constants::fewest_peers), nearest);
  return nearest;
}

std::vector<float> priors_of(std::span<const crn::Scored> peers, double sharpness) {
  const double per_best = 1 / std::ranges::max(peers, {}, &crn::Scored::score).score;
  const crn::Scratch<crn::Buffer<float>> powers;
  powers->assign(crn::padded(peers.size()), 1);
  std::ranges::transform(peers, powers->begin(), [&](const crn::Scored& peer) {
    return static_cast<float>(peer.score * per_best);
  });
  crn::raise_to(static_cast<float>(sharpness), *powers);

  std::vector<float> priors(powers->begin(), powers->begin() + std::ssize(peers));
  // Floats add up in a double all but exactly, so the order of the peers leaves no trace.
  double total = 0;
  for (const float prior : priors) total += prior;
  for (float& prior : priors) prior /= static_cast<float>(total);
  return priors;
}

}  // namespace

ChosenPeers choose_peers(const crn::Net& net, const crn::TargetCase& target,
                         const crn::Search& search, const Plan& plan) {
  const std::vector<crn::Scored> nearest = nearest_peers(net, search, plan);
  ChosenPeers peers;
  if (nearest.empty()) return peers;
  peers.numbers.resize(nearest.size());
  std::ranges::transform(nearest, peers.numbers.begin(), &crn::Scored::number);
  net.gather(search.side(), peers.numbers, peers.arcs);
  peers.priors = priors_of(nearest, plan.sharpness);

  double weighted = 0;
  for (std::size_t i = 0; i < nearest.size(); ++i) {
    peers.ratings += peers.arcs[i]->size();
    weighted += peers.priors[i] * static_cast<float>(peers.arcs[i]->size());
  }
  peers.mean_size = static_cast<float>(weighted);
  if (search.side() == Side::users) {
    const double share = static_cast<double>(target.arcs.size() * nearest.size()) /
                         static_cast<double>(peers.ratings) / constants::short_share;
    peers.shortness = 1 / (1 + (share * share));
  }
  return peers;
}

}  // namespace cairn::query
