#include "query/times/next.hpp"

#include "crn/cancellation.hpp"
#include "crn/preference.hpp"
#include "query/times/trend.hpp"

#include <cmath>
#include <map>

namespace cairn::query {
namespace {

using crn::RecentItem;

// More items than this at one time are an import, not an order, and say nothing of what is near.
constexpr std::size_t most_tied_items = 128;
constexpr std::size_t longest_reach = 1000;
// A rating this far up the scale gives full support.
constexpr double full_support_place = 0.75;
// How fast the chance of returning to an item falls with its age.
constexpr double repeat_fade = 1.7;

// Each factor of a term is rounded to so few bits that products and sums are exact. Scores then do
// not depend on the order in which users are met, which is that of their numbers.
double rounded(double value, double steps) { return std::floor((value * steps) + 0.5) / steps; }
constexpr double weight_steps = 0x1p16;
constexpr double nearness_steps = 0x1p12;
constexpr double support_steps = 0x1p6;

double fourth_root(double value) { return std::sqrt(std::sqrt(value)); }

// The place where another user's history has one of the asker's items.
struct Match {
  std::size_t recent = 0;  // Which of the asker's items.
  Number user = 0;
  double weight = 0;
  const crn::History* history = nullptr;
  std::size_t position = 0;
};

// How far a rating of each level speaks for its item, from 0 to 1.
std::vector<double> supports_of(const Scale& scale) {
  std::vector<double> supports(static_cast<std::size_t>(scale.levels()) + 1, 1);
  for (int level = 1; level <= scale.levels() && !crn::has_no_dislikes(scale); ++level) {
    supports[static_cast<std::size_t>(level)] = rounded(
        std::min(1.0, (level - 1.0) / (scale.levels() - 1) / full_support_place), support_steps);
  }
  return supports;
}

// 1 / √distance, by twice the distance, since items of one time share the mean of their places.
std::span<const double> nearness_table() {
  static const std::vector<double> table = [] {
    std::vector<double> made(2 * (longest_reach + (2 * most_tied_items)));
    for (std::size_t i = 1; i < made.size(); ++i) {
      made[i] = rounded(1 / std::sqrt(static_cast<double>(i) / 2), nearness_steps);
    }
    return made;
  }();
  return table;
}

std::size_t tied_count(const crn::History::Entry& entry) {
  return std::size_t{entry.tied_before} + 1 + entry.tied_after;
}

// The k heaviest matches of the recent items with their latest raters, and any that tie with the
// last. Their weights are relative to the heaviest, and their histories are not yet looked up.
std::vector<Match> heaviest_matches(const crn::Net& net, std::span<const RecentItem> recent,
                                    std::optional<Number> self, const Rule& rule,
                                    std::span<const double> supports) {
  struct Memory {
    std::vector<Number> raters;  // Those of each recent item in turn.
    std::vector<Number> positions;
    crn::Renumbering users;
    crn::Buffer<std::int32_t> sizes;
    std::vector<double> overlaps;
    crn::Buffer<double> weights;
    std::vector<crn::Scored> best;
  };
  const crn::Scratch<Memory> memory;
  auto& [raters, positions, users, sizes, overlaps, weights, best] = *memory;

  raters.clear();
  std::vector<std::size_t> ends;
  std::vector<double> rarities;
  for (const auto& [item, level, age] : recent) {
    if (supports[level] > 0)
      net.latest_raters(item).append_latest(net, crn::LatestRaters::most, raters);
    ends.push_back(raters.size());
    const auto count = static_cast<double>(net.tally(Side::items, item).count);
    rarities.push_back(rounded(supports[level] / fourth_root(count + 2), weight_steps));
  }
  users.reset(net.limit(Side::users));
  positions.resize(raters.size());
  users.add(raters, positions.data());
  crn::gather_counts(net, Side::users, users, sizes);
  overlaps.assign(users.numbers().size(), 0);
  for (std::size_t i = 0, at = 0; i < recent.size(); ++i) {
    for (; at < ends[i]; ++at) overlaps[positions[at]] += rarities[i];
  }
  if (const auto own = self ? users.position_of(*self) : std::nullopt) overlaps[*own] = 0;

  // These are the weights to the fourth power, so that only the chosen few need roots.
  weights.resize(raters.size());
  for (std::size_t i = 0, at = 0; i < recent.size(); ++i) {
    const double of_item = std::pow(rarities[i] * std::pow(recent[i].age + 1, -*rule.fade), 4);
    for (; at < ends[i]; ++at) {
      const double overlap = overlaps[positions[at]];
      weights[at] = of_item * overlap * overlap * overlap / (sizes[positions[at]] + 2);
    }
  }
  if (raters.empty()) return {};
  crn::select_best(weights, std::min(*rule.k, raters.size()), 0, best);
  double heaviest = 0;
  for (const crn::Scored& chosen : best) heaviest = std::max(heaviest, chosen.score);
  std::vector<Match> matches;
  matches.reserve(best.size());
  std::size_t item = 0;
  for (const auto& [weight, number, at] : best) {
    while (at >= ends[item]) ++item;
    matches.push_back({item, raters[at], rounded(fourth_root(weight / heaviest), weight_steps)});
  }
  return matches;
}

// The matches, and what each gives to the items around it.
class Matches {
 public:
  Matches(const crn::Net& net, std::span<const RecentItem> recent, std::optional<Number> self,
          const Rule& rule)
      : supports_(supports_of(net.scale())),
        reach_(*rule.reach),
        backward_(*rule.backward),
        matches_(heaviest_matches(net, recent, self, rule, supports_)) {
    // All the histories are asked for before any is read, so that their cache misses overlap.
    for (Match& match : matches_) {
      match.history = &net.history(match.user);
      const auto entries = match.history->entries();
      if (!entries.empty()) __builtin_prefetch(&entries.back());
    }
    for (Match& match : matches_) {
      const auto position = match.history->find(recent[match.recent].item);
      const auto* entry = position ? &match.history->entries()[*position] : nullptr;
      const bool counts = entry != nullptr && tied_count(*entry) <= most_tied_items;
      match.position = position.value_or(0);
      match.weight = counts ? rounded(match.weight * supports_[entry->level], weight_steps) : 0;
      total_weight_ += match.weight;
    }
    std::erase_if(matches_, [](const Match& match) { return match.weight == 0; });
  }

  [[nodiscard]] std::span<const Match> all() const { return matches_; }
  [[nodiscard]] double total_weight() const { return total_weight_; }

  // Calls give(item, amount) for each item within reach of the match.
  template <class Give>
  void spread(const Match& match, Give give) const {
    const auto entries = match.history->entries();
    const std::span<const double> nearness = nearness_table();
    const std::size_t tied = tied_count(entries[match.position]);
    const std::size_t first = match.position - entries[match.position].tied_before;
    const auto give_to = [&](std::size_t from, std::size_t count, double amount) {
      for (const auto& entry : entries.subspan(from, count)) {
        give(entry.item, amount * supports_[entry.level]);
      }
    };
    const double beside =
        rounded(match.weight * (1 + backward_) / 2, weight_steps) * nearness[tied];
    give_to(first, match.position - first, beside);
    give_to(match.position + 1, entries[match.position].tied_after, beside);

    for (std::size_t between = 0; between < reach_ && first + tied + between < entries.size();) {
      const std::size_t count = tied_count(entries[first + tied + between]);
      if (count > most_tied_items) break;
      give_to(first + tied + between, count, match.weight * nearness[(2 * between) + count + tied]);
      between += count;
    }
    const double before = rounded(match.weight * backward_, weight_steps);
    for (std::size_t between = 0; between < std::min(reach_, first);) {
      const std::size_t count = tied_count(entries[first - between - 1]);
      if (count > most_tied_items) break;
      give_to(first - between - count, count, before * nearness[(2 * between) + count + tied]);
      between += count;
    }
  }

 private:
  std::vector<double> supports_;
  std::size_t reach_;
  double backward_;
  std::vector<Match> matches_;
  double total_weight_ = 0;
};

Candidates sum_matches(const crn::Net& net, const Matches& matches) {
  struct Terms {
    crn::Buffer<Number> items;
    crn::Buffer<double> amounts;
    crn::Buffer<Number> positions;
  };
  const crn::Scratch<Terms> terms;
  terms->items.clear();
  terms->amounts.clear();
  for (const Match& match : matches.all()) {
    crn::check_cancelled();
    matches.spread(match, [&](Number item, double amount) {
      if (amount == 0) return;
      terms->items.push_back(item);
      terms->amounts.push_back(amount);
    });
  }
  crn::Scratch<crn::Renumbering> numbering;
  numbering->reset(net.limit(Side::items));
  terms->positions.resize(terms->items.size());
  numbering->add(terms->items, terms->positions.data());
  Candidates candidates(std::move(numbering));
  const auto scores = candidates.scores();
  std::ranges::fill(scores, 0);
  for (std::size_t i = 0; i < terms->items.size(); ++i) {
    scores[terms->positions[i]] += terms->amounts[i];
  }
  for (double& score : scores) score /= matches.total_weight();
  return candidates;
}

Contributions reasons_for(Number candidate, const Matches& matches,
                          std::span<const RecentItem> recent, bool name_users) {
  std::map<Number, double> amounts;
  for (const Match& match : matches.all()) {
    matches.spread(match, [&](Number item, double amount) {
      if (item == candidate) amounts[name_users ? match.user : recent[match.recent].item] += amount;
    });
  }
  Contributions reasons;
  for (const auto& [number, amount] : amounts) {
    reasons.push_back(
        {name_users ? Side::users : Side::items, number, amount / matches.total_weight()});
  }
  return reasons;
}

void add_repeats(const crn::Net& net, std::span<const RecentItem> recent, double repeat,
                 Scores& scores) {
  const std::vector<double> supports = supports_of(net.scale());
  const double best = std::ranges::max(scores.candidates.scores());
  Contributions gains;
  for (const auto& [item, level, age] : recent) {
    const double gain = repeat * best * supports[level] * std::pow(age + 1, -repeat_fade);
    if (gain == 0) continue;
    scores.candidates.set_score(item, std::max(scores.candidates.score_of(item), 0.0) + gain);
    gains.push_back({Side::items, item, gain});
  }
  if (!scores.reasons) return;
  scores.reasons = [gains, others = std::move(scores.reasons)](Number candidate) {
    Contributions reasons = others(candidate);
    const auto own = std::ranges::find(gains, candidate, &Contribution::number);
    if (own != gains.end()) reasons.push_back(*own);
    return reasons;
  };
}

}  // namespace

Scores score_next(const crn::Net& net, const crn::TargetCase& target, const Plan& plan) {
  const std::span<const RecentItem> recent = target.recent;
  const Rule& rule = plan.rule;
  auto matches = std::make_shared<const Matches>(net, recent, target.self, rule);
  Scores scores{sum_matches(net, *matches)};
  if (scores.candidates.size() == 0) return scores;
  if (plan.explain) {
    scores.reasons = [matches, recent, name_users = plan.name_users](Number candidate) {
      return reasons_for(candidate, *matches, recent, name_users);
    };
  }
  if (*rule.novelty != 0) {
    multiply_scores(scores, [&net, novelty = *rule.novelty](Number item) {
      return std::pow(static_cast<double>(net.tally(Side::items, item).count) + 2, -novelty);
    });
  }
  follow_trend(net, plan, scores);
  add_repeats(net, recent, *rule.repeat, scores);
  return scores;
}

}  // namespace cairn::query
