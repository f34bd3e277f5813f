#include "query/evaluation/trial.hpp"

#include "crn/preference.hpp"
#include "crn/ranking.hpp"
#include "query/evaluation/splitter.hpp"
#include "query/rules/refusals.hpp"
#include "query/times/trend.hpp"

#include <map>
#include <set>

namespace cairn::query {
namespace {

void rank_items(Trial& trial) {
  const crn::Net& net = *trial.net;
  const auto raters = [&](Number item) {
    return static_cast<std::uint64_t>(net.tally(Side::items, item).count);
  };
  trial.by_raters = crn::known_in_id_order(net, Side::items);
  std::ranges::stable_sort(trial.by_raters, std::greater(), raters);
  trial.in_head.resize(net.limit(Side::items));
  std::uint64_t held = 0;
  for (const Number item : trial.by_raters) {
    trial.in_head[item] = 2 * held < net.totals().ratings;
    held += raters(item);
  }
}

bool is_liked(const Scale& scale, double value) {
  return crn::has_no_dislikes(scale) ||
         value >= scale.low() + (0.7 * (scale.high() - scale.low())) - 1e-9;
}

Trial trial_of(const Scale& scale, SplitRatings parts, Split::Kind kind, bool liked_only) {
  Trial trial;
  trial.kind = kind;
  trial.net =
      std::make_unique<crn::MemoryNet>(scale, std::move(parts.ids), parts.cases,
                                       std::move(parts.times), std::move(parts.day_corrections));
  refuse_if(trial.net->totals().ratings == 0, "the split leaves no ratings to learn from");
  std::map<Number, Trial::Asker> askers;
  for (auto [pair, value] : parts.withheld) {
    for (const Side side : crn::both_sides) {
      if (pair[side] && trial.net->tally(side, *pair[side]).count == 0) pair[side].reset();
    }
    trial.pairs.push_back(pair);
    trial.values.push_back(value);
    if (!pair.users || (liked_only && !is_liked(scale, value))) continue;
    Trial::Asker& asker = askers[*pair.users];
    if (pair.items) asker.items.push_back(*pair.items);
    asker.unknown_items += pair.items ? 0U : 1U;
  }
  for (const auto& [user, item] : parts.repeated) askers[user].repeated.push_back(item);
  for (auto& [user, asker] : askers) {
    asker.user = user;
    std::ranges::sort(asker.items);
    trial.askers.push_back(std::move(asker));
  }
  rank_items(trial);
  return trial;
}

bool is_mostly_dated(const crn::Net& net) {
  const crn::Calendar calendar = calendar_of(net);
  std::uint64_t dated = 0;
  for (const crn::DayCount& day : calendar) dated += static_cast<std::uint64_t>(day.count);
  return calendar.size() > 1 && 2 * dated >= net.totals().ratings;
}

// Whether training knows at least a tenth of the users who have withheld ratings.
bool has_returning_users(const SplitRatings& parts) {
  std::set<Number> users;
  for (const SplitRatings::Withheld& rating : parts.withheld) users.insert(*rating.pair.users);
  const auto known =
      std::ranges::count_if(users, [&](Number user) { return parts.cases[user].size() > 0; });
  return known > 0 && 10 * known >= std::ssize(users);
}

}  // namespace

std::size_t trials_in(const Split& split) {
  refuse_if(!(split.share > 0 && split.share < 1), "the share to withhold must be between 0 and 1");
  refuse_if(split.folds < 2 || split.folds > 100, "folds must be from 2 to 100");
  return split.kind == Split::Kind::folds ? split.folds : 1;
}

Trial make_trial(const storage::StoredNet& source, const TrialSpec& spec) {
  refuse_if(source.totals().ratings == 0, "the store has no ratings");
  Split::Kind kind = spec.split->kind;
  if (kind == Split::Kind::automatic) {
    if (auto trial = make_trial_by_time(source, spec)) return std::move(*trial);
    kind = Split::Kind::holdout;
  }
  return trial_of(source.scale(), split_ratings(source, spec, kind), kind, spec.liked_only);
}

std::optional<Trial> make_trial_by_time(const storage::StoredNet& source, const TrialSpec& spec) {
  if (!is_mostly_dated(source)) return {};
  SplitRatings parts = split_ratings(source, spec, Split::Kind::time);
  if (!has_returning_users(parts)) return {};
  return trial_of(source.scale(), std::move(parts), Split::Kind::time, spec.liked_only);
}

Trial make_last_items_trial(const storage::StoredNet& source, std::uint64_t seed,
                            double user_share) {
  const Split split{.kind = Split::Kind::time, .seed = seed};
  return make_trial(source, {.split = &split, .user_share = user_share, .last_items = true});
}

bool Trial::has_repeats() const {
  return std::ranges::any_of(askers, [](const Asker& asker) { return !asker.repeated.empty(); });
}

void Trial::count_repeats() {
  lists_rated = true;
  for (Asker& asker : askers) {
    asker.items.insert(asker.items.end(), asker.repeated.begin(), asker.repeated.end());
    std::ranges::sort(asker.items);
  }
}

bool Trial::thin(std::size_t most_askers, std::size_t most_pairs) {
  const std::size_t before = askers.size() + pairs.size();
  const auto lot = [&](Side side, std::optional<Number> number) {
    return number ? hash_of(net->name(side, *number), 0) : 0;
  };
  const auto survives = [](std::uint64_t hash, std::size_t most, std::size_t of) {
    return fraction_of(hash) * static_cast<double>(of) < static_cast<double>(most);
  };
  std::erase_if(askers, [&, of = askers.size()](const Asker& asker) {
    return !survives(lot(Side::users, asker.user), most_askers, of);
  });
  std::size_t kept = 0;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (!survives((3 * lot(Side::users, pairs[i].users)) + lot(Side::items, pairs[i].items),
                  most_pairs, pairs.size()))
      continue;
    pairs[kept] = pairs[i];
    values[kept++] = values[i];
  }
  pairs.resize(kept);
  values.resize(kept);
  return askers.size() + pairs.size() < before;
}

}  // namespace cairn::query
