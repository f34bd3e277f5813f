#include "query/evaluation/evaluate.hpp"

#include "query/progress.hpp"
#include "query/rules/refusals.hpp"
#include "query/rules/resolve.hpp"
#include "query/times/trend.hpp"

#include <cairn/error.hpp>

#include <fmt/format.h>

namespace cairn::query {
namespace {

constexpr std::array<std::size_t, 7> swept_k{5, 10, 20, 50, 100, 300, 1000};

// Testing everything costs users × ratings, which on a larger store is minutes to hours.
constexpr std::uint64_t most_ratings_tested_in_full = 2'000'000;
constexpr std::size_t default_sample = 2'000;
constexpr std::size_t sampled_ratings_per_user = 5;

// A rule may suit only some of the three uses. The others are left out.
Settings usable_parts(const Rule& rule, const Settings& saved, std::vector<std::string>& notes) {
  std::exception_ptr first_refusal;
  const auto part = [&](Question::Kind kind, std::string_view name) -> std::optional<Rule> {
    try {
      const Rule served = with_saved(rule, saved, {kind});
      make_plans(served, {kind});
      return served;
    } catch (const Error& refusal) {
      if (!first_refusal) first_refusal = std::current_exception();
      // `next` shares few options with the others, so a note about it would be the usual thing.
      if (kind != Question::Kind::next) {
        notes.push_back(fmt::format("{} were not evaluated: {}", name, refusal.what()));
      }
      return {};
    }
  };
  Settings usable{part(Question::Kind::list, "lists"), part(Question::Kind::estimate, "ratings"),
                  part(Question::Kind::next, "next")};
  if (usable == Settings()) std::rethrow_exception(first_refusal);
  return usable;
}

}  // namespace

Comparison::Comparison(std::vector<Contender> contenders, std::size_t count, bool sweep_k)
    : contenders_(std::move(contenders)),
      named_(contenders_.size()),
      popularity_(count),
      biases_(count),
      count_(count) {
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
  if (trial.tests_future() && has_times(*trial.net)) {
    if (!recent_) recent_.emplace(count_);
    recent_->measure_recent(trial);
  }
  evaluation_.split = trial.kind;
  evaluation_.training_ratings = trial.net->totals().ratings;
  evaluation_.test_ratings += trial.pairs.size();
  evaluation_.test_users = std::max<std::uint64_t>(evaluation_.test_users, trial.askers.size());
  evaluation_.long_tail.clear();
  for (const Number item : trial.by_raters) {
    evaluation_.long_tail.push_back(
        static_cast<std::uint32_t>(trial.net->tally(Side::items, item).count));
  }
}

void Comparison::run_next(const Trial& trial, const crn::Workers& workers) {
  for (std::size_t i = 0; i < named_; ++i) {
    const std::optional<Rule>& rule = contenders_[i].rules.next;
    if (rule) meters_[i].measure_next(trial, *rule, workers);
  }
  popularity_.measure_popularity_as_next(trial);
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
  if (recent_) evaluation.scorecards.push_back(recent_->scorecard("recent"));
  return evaluation;
}

Evaluation evaluate(const storage::StoredNet& source, const Settings& saved,
                    const EvaluationOptions& options, const crn::Workers& workers) {
  refuse_if(options.rule.explain || options.rule.name_users,
            "an evaluation gives no answers to explain");
  std::vector<std::string> notes;
  const Settings rules = usable_parts(options.rule, saved, notes);
  Comparison comparison({{"cairn", rules}}, options.count, options.sweep_k);
  const auto trials = static_cast<double>(trials_in(options.split));
  const std::size_t sample = options.sample.value_or(
      source.totals().ratings > most_ratings_tested_in_full ? default_sample : 0);
  bool sampled = false;
  bool has_repeats = false;
  std::uint64_t withheld = 0;
  for (std::size_t fold = 0; fold < trials_in(options.split); ++fold) {
    Trial trial = make_trial(
        source, {.split = &options.split, .fold = fold, .liked_only = options.liked_only});
    withheld += trial.pairs.size();
    has_repeats |= trial.has_repeats();
    if (sample > 0 && sample < trial.pairs.size()) {
      sampled |= trial.thin(sample, sample * sampled_ratings_per_user);
    }
    const auto done = static_cast<double>(fold);
    comparison.run(trial, workers, part_of(options.progress, done / trials, (done + 1) / trials));
  }
  refuse_if(withheld == 0 && !has_repeats,
            "the split withholds no ratings, so there is nothing to measure");
  const Split::Kind asked = options.split.kind;
  const bool wants_next = asked == Split::Kind::automatic || asked == Split::Kind::time ||
                          (!rules.lists && !rules.ratings);
  if (rules.next && wants_next && has_times(source)) {
    Trial trial = make_last_items_trial(source, options.split.seed);
    if (sample > 0) trial.thin(sample, 0);
    comparison.run_next(trial, workers);
  }
  Evaluation evaluation = comparison.result();
  if (asked == Split::Kind::automatic && evaluation.split != Split::Kind::time &&
      has_times(source)) {
    notes.emplace_back(
        "the split is random, since one by time needs times on most ratings, of more than one day, "
        "and users who come back");
  }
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
