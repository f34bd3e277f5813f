#include "query/evaluation/tuning_trials.hpp"

#include "query/evaluation/splitter.hpp"

#include <algorithm>

namespace cairn::query {
namespace {

// Each of the two splits copies its ratings. This many a second of the budget leaves most of it to
// the search; a store that holds more is tuned on some of its users.
constexpr double copied_ratings_per_second = 400'000;
constexpr double least_copied_ratings = 200'000;

// Samples shrink with the budget and with the size of the store, so that a trial stays a small part
// of the whole. Lists take many askers, since on a few hundred the search mostly finds luck.
Trial sampled(Trial trial, const TuneOptions& options, const crn::Workers& workers) {
  const auto ratings = static_cast<double>(trial.net->totals().ratings);
  const double effort = options.budget.count() * static_cast<double>(workers.threads());
  const double askers = effort * std::clamp(4e7 / ratings, 5.0, 60.0);
  const double pairs = effort * std::min(500.0, 6e8 / ratings / std::max(1.0, ratings / 4e6));
  trial.thin(static_cast<std::size_t>(std::max(askers, 100.0)),
             static_cast<std::size_t>(std::max(pairs, 200.0)));
  return trial;
}

// By time, the search tests on the tenth before the latest, and the check on the latest.
Trial trial_for(const storage::StoredNet& source, const TuneOptions& options, bool by_time,
                bool is_check) {
  const Split split{.kind = by_time ? Split::Kind::time : Split::Kind::holdout,
                    .share = by_time ? 0.1 : 0.2,
                    .seed = options.seed + (is_check ? 1 : 0)};
  return make_trial(source, {.split = &split,
                             .user_share = user_share(source, options),
                             .ignored_share = is_check ? 0 : split.share});
}

}  // namespace

double user_share(const crn::Net& source, const TuneOptions& options) {
  const double affordable =
      std::max(least_copied_ratings, options.budget.count() * copied_ratings_per_second);
  // However many ratings each has, the sample keeps some hundreds of users.
  constexpr double least_users = 500;
  return std::min(1.0, std::max(affordable / static_cast<double>(source.totals().ratings),
                                least_users / source.totals().known.users));
}

Trial search_trial(const storage::StoredNet& source, const TuneOptions& options,
                   const crn::Workers& workers) {
  std::optional<Trial> trial;
  if (!options.by_time) {
    const Split latest{.kind = Split::Kind::time, .share = 0.1, .seed = options.seed};
    trial = make_trial_by_time(source, {.split = &latest,
                                        .user_share = user_share(source, options),
                                        .ignored_share = latest.share});
  }
  if (!trial) trial = trial_for(source, options, options.by_time.value_or(false), false);
  return sampled(std::move(*trial), options, workers);
}

Trial check_trial(const storage::StoredNet& source, const TuneOptions& options, bool by_time,
                  const crn::Workers& workers) {
  return sampled(trial_for(source, options, by_time, true), options, workers);
}

NextTrials next_trials(const storage::StoredNet& source, const TuneOptions& options,
                       const crn::Workers& workers) {
  Trial trial = make_last_items_trial(source, options.seed, user_share(source, options));
  // These lists are cheap and each has one right answer, so the samples are larger.
  const double effort = options.budget.count() * static_cast<double>(workers.threads());
  trial.thin(2 * static_cast<std::size_t>(std::max(200.0, 100 * effort)), 0);
  if (trial.has_repeats()) trial.count_repeats();

  const auto is_for_search = [&](const Trial::Asker& asker) {
    return fraction_of(hash_of(trial.net->name(Side::users, asker.user), ~options.seed)) < 0.5;
  };
  const auto rest = std::ranges::stable_partition(trial.askers, is_for_search);
  std::vector<Trial::Asker> for_check(rest.begin(), rest.end());
  trial.askers.erase(rest.begin(), rest.end());
  return {std::move(trial), std::move(for_check)};
}

}  // namespace cairn::query
