#include "query/evaluation/evaluate.hpp"

#include "query/progress.hpp"
#include "query/rules/refusals.hpp"
#include "query/rules/resolve.hpp"

#include <cairn/error.hpp>

#include <fmt/format.h>

namespace cairn::query {
namespace {

constexpr std::array<std::size_t, 7> swept_k{5, 10, 20, 50, 100, 300, 1000};

// Testing everything costs users × ratings, which on a larger store is minutes to hours.
constexpr std::uint64_t most_ratings_tested_in_full = 2'000'000;
constexpr std::size_t default_sample = 2'000;
constexpr std::size_t sampled_ratings_per_user = 5;

// A rule may suit only lists or only ratings; the other half is then left out, with the reason.
Settings usable_halves(const Rule& rule, const Settings& saved, std::vector<std::string>& notes) {
  const auto half = [&](Question::Kind kind, const std::string& name) -> std::optional<Rule> {
    try {
      const Rule served = with_saved(rule, saved, {kind});
      make_plans(served, {kind});
      return served;
    } catch (const Error& refusal) {
      if (!notes.empty()) throw;
      notes.push_back(name + " were not evaluated: " + refusal.what());
      return {};
    }
  };
  return {half(Question::Kind::list, "lists"), half(Question::Kind::estimate, "ratings")};
}

}  // namespace

Comparison::Comparison(std::vector<Contender> contenders, std::size_t count, bool sweep_k)
    : contenders_(std::move(contenders)),
      named_(contenders_.size()),
      popularity_(count),
      biases_(count) {
  refuse_if(count == 0, "lists of no items cannot be evaluated");
  const Settings last = contenders_.back().rules;
  const auto has_peers = [](const std::optional<Rule>& rule) {
    return rule && rule->method != Method::mf;
  };
  for (const std::size_t k : std::span(swept_k).first(sweep_k ? swept_k.size() : 0)) {
    Settings rules{has_peers(last.lists) ? last.lists : std::nullopt,
                   has_peers(last.ratings) ? last.ratings : std::nullopt};
    if (rules.lists) rules.lists->k = k;
    if (rules.ratings) rules.ratings->k = k;
    if (rules.lists || rules.ratings) contenders_.push_back({"", rules});
  }
  meters_.assign(contenders_.size(), Meter(count));
}

void Comparison::run(const Trial& trial, const crn::Workers& workers, const Progress& progress) {
  for (std::size_t i = 0; i < contenders_.size(); ++i) {
    const Settings& rules = contenders_[i].rules;
    if (rules.lists) meters_[i].measure_lists(trial, *rules.lists, workers);
    if (rules.ratings) meters_[i].measure_ratings(trial, *rules.ratings, workers);
    if (progress) progress(static_cast<double>(i + 1) / static_cast<double>(contenders_.size()));
  }
  popularity_.measure_popularity(trial);
  biases_.measure_biases(trial);
  evaluation_.training_ratings = trial.net->totals().ratings;
  evaluation_.test_ratings += trial.pairs.size();
  evaluation_.test_users = std::max<std::uint64_t>(evaluation_.test_users, trial.askers.size());
  evaluation_.long_tail.clear();
  for (const Number item : trial.by_raters) {
    evaluation_.long_tail.push_back(
        static_cast<std::uint32_t>(trial.net->tally(Side::items, item).count));
  }
}

Evaluation Comparison::result() const {
  Evaluation evaluation = evaluation_;
  for (std::size_t i = 0; i < contenders_.size(); ++i) {
    Scorecard scorecard = meters_[i].scorecard(contenders_[i].name);
    if (i < named_) {
      evaluation.scorecards.push_back(std::move(scorecard));
    } else {
      evaluation.by_k.push_back({swept_k[i - named_], scorecard.all});
    }
  }
  evaluation.scorecards.push_back(popularity_.scorecard("popularity"));
  evaluation.scorecards.push_back(biases_.scorecard("biases"));
  return evaluation;
}

Evaluation evaluate(const storage::StoredNet& source, const Settings& saved,
                    const EvaluationOptions& options, const crn::Workers& workers) {
  refuse_if(options.rule.explain || options.rule.name_users,
            "an evaluation gives no answers to explain");
  std::vector<std::string> notes;
  Comparison comparison({{"cairn", usable_halves(options.rule, saved, notes)}}, options.count,
                        options.sweep_k);
  const auto trials = static_cast<double>(trials_in(options.split));
  const std::size_t sample = options.sample.value_or(
      source.totals().ratings > most_ratings_tested_in_full ? default_sample : 0);
  bool sampled = false;
  std::uint64_t withheld = 0;
  for (std::size_t fold = 0; fold < trials_in(options.split); ++fold) {
    Trial trial = make_trial(source, options.split, fold);
    withheld += trial.pairs.size();
    if (sample > 0 && sample < trial.pairs.size()) {
      sampled |= trial.thin(sample, sample * sampled_ratings_per_user);
    }
    const auto done = static_cast<double>(fold);
    comparison.run(trial, workers, part_of(options.progress, done / trials, (done + 1) / trials));
  }
  Evaluation evaluation = comparison.result();
  refuse_if(withheld == 0, "the split withholds no ratings, so there is nothing to measure");
  if (sampled) {
    notes.push_back(fmt::format(
        "tested on a sample: {} of the {} withheld ratings, and the lists of {} users, which "
        "lowers coverage; a sample of 0 tests everything",
        evaluation.test_ratings, withheld, evaluation.test_users));
  }
  evaluation.notes = std::move(notes);
  return evaluation;
}

}  // namespace cairn::query
