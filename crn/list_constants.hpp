#pragma once

#include <cstddef>

/// Every constant of a list by the support of live peers. docs/methods.md has the formula that they
/// belong to, and docs/performance.md what each one is worth.
namespace cairn::crn::list_constants {

/// The defaults of the options that a caller can change.
struct Defaults {
  std::size_t peers;
  double sharpness;
  double novelty;
  std::size_t steps;
};
inline constexpr Defaults fit{.peers = 400, .sharpness = 0.8, .novelty = 0.14, .steps = 3};
inline constexpr Defaults quick{.peers = 100, .sharpness = 1.5, .novelty = 0.05, .steps = 0};
/// For peers that the caller has chosen to find in another way than by agreement.
inline constexpr Defaults vote{.peers = 300, .sharpness = 1, .novelty = 0.1, .steps = 0};
inline constexpr double ridge = 60;

/// An item with m raters counts as (m + 2) to the minus this power: in finding peers, and in the
/// fit.
inline constexpr float search_rarity = 0.3F;
inline constexpr float fit_rarity = 0.2F;

/// Two ratings agree less the further apart they are, and not at all from this share of the scale.
inline constexpr float agreement_reach = 0.75F;

/// No user is a peer who has this many times the mean number of ratings, taken as at least 10.
inline constexpr double giant_factor = 100;
/// Unless k is named, peers with more ratings than this in all are cut in proportion, but never to
/// fewer than `fewest_peers`.
inline constexpr double enough_ratings = 64'000;
inline constexpr std::size_t fewest_peers = 250;
/// Likewise the fit takes more peers, up to `most_peers`, if they have fewer ratings than this.
inline constexpr double few_ratings = 4000;
inline constexpr std::size_t most_peers = 1200;

/// The fit aims at a value from this up to 1 for each of the asker's ratings, by its preference.
inline constexpr double least_target = 0.6;
/// The penalty on the weights is ridge × ridge_unit × (the peers' mean size) to this power.
inline constexpr double ridge_growth = 0.3;
inline constexpr double ridge_unit = 0.0033;

/// A peer's rating gives full support from this preference up, and less in proportion below it.
inline constexpr float full_support = 0.5F;

/// Shortness is 0.5 for a target with this fraction of its peers' plain mean number of ratings.
inline constexpr double short_share = 0.01;
/// A wholly short profile has this much more novelty. The ridge and the offset of the counts
/// both grow by `short_caution`, so that no one peer or rarely rated item decides the list.
inline constexpr double short_novelty = 0.6;
inline constexpr double short_caution = 30;

/// Peers are not put down to chance if they have this many ratings, or if they rate the same items
/// this much more often than users drawn at random would.
inline constexpr double ample_ratings = 10'000;
inline constexpr double telling_lift = 0.4;
/// Peers who look wholly like chance have this much less novelty, which favours what is popular.
inline constexpr double chance_novelty = 1;

}  // namespace cairn::crn::list_constants
