#include "crn/cancellation.hpp"
#include "crn/list_constants.hpp"
#include "query/evaluation/evaluate.hpp"
#include "query/evaluation/tuning_trials.hpp"
#include "query/rules/refusals.hpp"
#include "query/times/plans.hpp"
#include "query/times/trend.hpp"

#include <cairn/error.hpp>

#include <fmt/format.h>

#include <cmath>

namespace cairn::query {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// A rule must win by this share, or the difference may well be luck.
constexpr double least_list_gain = 0.002;
constexpr double least_rating_gain = 0.0005;
// A test by time has fewer users, or one item for each.
constexpr double least_gain_by_time = 0.01;

// Returns false if the deadline cut the work short.
bool finishes_by(Clock::time_point deadline, const std::function<void()>& work) {
  try {
    const CancelScope scope({.timeout = std::max(Seconds(0), Seconds(deadline - Clock::now()))});
    work();
    return true;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::cancelled) throw;
  }
  // It may have been the caller's own scope that ended the work.
  crn::check_cancelled();
  return false;
}

// Takes a rule one step up or down, if the setting applies to it.
using Move = void (*)(Rule& rule, bool up);

template <class T>
void scale_by(std::optional<T>& setting, double factor, bool up, double least, double most) {
  if (!setting) return;
  const double moved =
      std::clamp(static_cast<double>(*setting) * (up ? factor : 1 / factor), least, most);
  // Two digits are easier to read, and no less accurate.
  const double unit = std::pow(10, 1 - std::floor(std::log10(moved)));
  setting = static_cast<T>(std::round(moved * unit) / unit);
}

void shift_by(std::optional<double>& setting, double step, bool up, double least, double most) {
  if (setting)
    setting = std::clamp(std::round((*setting + (up ? step : -step)) * 1000) / 1000, least, most);
}

constexpr auto moves = std::to_array<Move>({
    [](Rule& rule, bool up) { scale_by(rule.repeat, 1.6, up, 0.05, 50); },
    [](Rule& rule, bool up) { scale_by(rule.ridge, 2, up, 0.1, 1e5); },
    [](Rule& rule, bool up) { shift_by(rule.novelty, 0.07, up, -0.5, 0.7); },
    [](Rule& rule, bool up) { shift_by(rule.sharpness, 0.6, up, 0, 10); },
    [](Rule& rule, bool up) { scale_by(rule.k, 2, up, 5, 4000); },
    [](Rule& rule, bool up) { scale_by(rule.refit, 1.5, up, 2, 18); },
    [](Rule& rule, bool up) { shift_by(rule.blend, 0.15, up, 0, 1); },
    [](Rule& rule, bool up) { scale_by(rule.damping, 3, up, 1e-4, 100); },
    [](Rule& rule, bool up) { scale_by(rule.shrink, 3, up, 1, 1e4); },
    [](Rule& rule, bool up) { shift_by(rule.amplify, 0.5, up, 0.5, 4); },
    [](Rule& rule, bool up) {
      if (rule.trend > 0) scale_by(rule.trend, 2, up, 1, 365);
    },
    [](Rule& rule, bool up) { shift_by(rule.backward, 0.2, up, 0, 1); },
    [](Rule& rule, bool up) { shift_by(rule.fade, 0.35, up, 0, 4); },
    [](Rule& rule, bool up) { scale_by(rule.reach, 2, up, 1, 160); },
});

// Only live methods are tried, so that a tuned store still needs no training.
std::vector<Rule> starting_rules(Question::Kind kind, const Trial& trial) {
  if (kind == Question::Kind::next) {
    Rule rule = usual_next_rule();
    // Users' last items are of every age, so they say nothing about the trend.
    rule.trend.reset();
    if (!trial.lists_rated) rule.repeat.reset();
    return {rule};
  }
  if (kind == Question::Kind::list) {
    // The default, then more peers and steps, which pay where profiles are long or come in series.
    namespace constants = crn::list_constants;
    return {{.k = constants::fit.peers,
             .sharpness = constants::fit.sharpness,
             .novelty = constants::fit.novelty,
             .refit = constants::fit.steps,
             .ridge = constants::ridge},
            {.k = 1000, .sharpness = 0.8, .novelty = 0.07, .refit = 6, .ridge = 60},
            {.k = 2000, .sharpness = 0.8, .novelty = 0.07, .refit = 12, .ridge = 15}};
  }
  return {{.method = Method::unified, .blend = 0.7},
          {.method = Method::item, .k = 40, .shrink = 300, .amplify = 2, .damping = 0.01},
          {.method = Method::user, .k = 60, .shrink = 100, .amplify = 1, .damping = 0.3}};
}

std::optional<double> score_of(const Scorecard& card, Question::Kind kind) {
  if (kind == Question::Kind::estimate) return card.all.rmse;
  return kind == Question::Kind::next ? card.next.ndcg : card.all.ndcg;
}

// Tries the starting rules, then climbs from the best a setting at a time.
class Climb {
 public:
  Climb(const Trial& trial, Question::Kind kind, const TuneOptions& options,
        const crn::Workers& workers, Clock::time_point deadline, std::function<void()> report)
      : trial_(&trial),
        kind_(kind),
        count_(options.count),
        workers_(&workers),
        deadline_(deadline),
        report_(std::move(report)) {}

  Tuning::Outcome run(const Rule& current) {
    outcome_.best = current;
    if (!measure(current)) return outcome_;
    std::vector<std::size_t> starts{0};
    std::vector<Rule> rules = starting_rules(kind_, *trial_);
    if (kind_ == Question::Kind::list && trial_->tests_future()) {
      rules.insert(rules.begin(), Rule());
      for (Rule& rule : rules) rule.trend = usual_trend_half_life;
      rules.push_back({.trend = 0});
    }
    for (const Rule& rule : rules) {
      if (const auto tried = measure(rule)) starts.push_back(*tried);
    }
    const auto better = [&](std::size_t a, std::size_t b) { return beats(a, b); };
    std::ranges::stable_sort(starts, better);
    std::size_t best = starts.front();
    for (const std::size_t start : starts) best = std::min(best, climb_from(start), better);
    outcome_.best = outcome_.trials[best].rule;
    outcome_.current_seconds = seconds_per_answer(outcome_.trials.front());
    outcome_.best_seconds = seconds_per_answer(outcome_.trials[best]);
    return outcome_;
  }

 private:
  // On one thread, as a single query runs.
  [[nodiscard]] double seconds_per_answer(const Tuning::Trial& tried) const {
    const std::size_t answers =
        kind_ == Question::Kind::estimate ? trial_->pairs.size() : trial_->askers.size();
    return tried.seconds * static_cast<double>(workers_->threads()) / static_cast<double>(answers);
  }

  [[nodiscard]] bool beats(std::size_t a, std::size_t b) const {
    const double lead = outcome_.trials[a].score - outcome_.trials[b].score;
    return kind_ == Question::Kind::estimate ? lead < 0 : lead > 0;
  }

  std::size_t climb_from(std::size_t at) {
    for (std::size_t last = SIZE_MAX; at != last;) {
      last = at;
      for (const Move move : moves) {
        const std::size_t before = at;
        at = follow(at, move, true);
        if (at == before) at = follow(at, move, false);
      }
    }
    return at;
  }

  std::size_t follow(std::size_t at, Move move, bool up) {
    for (;;) {
      Rule rule = outcome_.trials[at].rule;
      move(rule, up);
      const auto next = measure(rule, 2 * outcome_.trials[at].seconds);
      if (!next || !beats(*next, at)) return at;
      at = *next;
    }
  }

  // Its place among the trials, unless there is no time for it or nothing to measure.
  std::optional<std::size_t> measure(const Rule& rule, double expected_seconds = 0) {
    std::vector<Tuning::Trial>& trials = outcome_.trials;
    const auto known = std::ranges::find(trials, rule, &Tuning::Trial::rule);
    if (known != trials.end()) return known - trials.begin();
    const auto start = Clock::now();
    if (!trials.empty() && start + Seconds(expected_seconds) > deadline_) return {};
    Meter meter(count_);
    const auto run_trial = [&] {
      if (kind_ == Question::Kind::list) meter.measure_lists(*trial_, rule, *workers_);
      if (kind_ == Question::Kind::estimate) meter.measure_ratings(*trial_, rule, *workers_);
      if (kind_ == Question::Kind::next) meter.measure_next(*trial_, rule, *workers_);
    };
    // The current rule is always measured, since the others are compared with it.
    if (!finishes_by(trials.empty() ? Clock::time_point::max() : deadline_, run_trial)) return {};
    const auto score = score_of(meter.scorecard(""), kind_);
    if (!score) return {};
    trials.push_back({rule, *score, Seconds(Clock::now() - start).count()});
    report_();
    return trials.size() - 1;
  }

  const Trial* trial_;
  Question::Kind kind_;
  std::size_t count_;
  const crn::Workers* workers_;
  Clock::time_point deadline_;
  std::function<void()> report_;
  Tuning::Outcome outcome_;
};

void judge(Tuning::Outcome& outcome, const Evaluation& check, Question::Kind kind) {
  const auto before = outcome.current_score = score_of(check.scorecards[0], kind);
  const auto after = outcome.best_score = score_of(check.scorecards[1], kind);
  if (!before || !after) return;
  if (kind == Question::Kind::estimate) {
    outcome.improved = *after < *before * (1 - least_rating_gain);
  } else {
    const bool is_noisy = kind == Question::Kind::next || check.split == Split::Kind::time;
    outcome.improved = *after > *before * (1 + (is_noisy ? least_gain_by_time : least_list_gain));
  }
}

}  // namespace

Tuning tune(const storage::StoredNet& source, const Settings& saved, const TuneOptions& options,
            const crn::Workers& workers) {
  refuse_if(!(options.budget.count() > 0 && options.budget.count() < 1e7),
            "the time budget must be above 0 and under 100 days");
  refuse_if(options.count == 0, "lists of no items cannot be tuned");
  const auto start = Clock::now();
  const auto at = [&](double share) {
    return start + std::chrono::duration_cast<Clock::duration>(options.budget * share);
  };
  const auto report = [&] {
    if (options.progress) options.progress(std::min(0.99, (Clock::now() - start) / options.budget));
  };
  const Settings current{saved.lists.value_or(Rule()), saved.ratings.value_or(Rule()),
                         saved.next.value_or(Rule())};
  Tuning tuning;
  std::optional<NextTrials> next;
  if (has_times(source)) {
    next = next_trials(source, options, workers);
    tuning.next = Climb(next->trial, Question::Kind::next, options, workers, at(0.3), report)
                      .run(*current.next);
    next->trial.askers = std::move(next->askers_for_check);
  }
  bool by_time = false;
  {
    const auto began = Clock::now();
    const Trial trial = search_trial(source, options, workers);
    by_time = trial.kind == Split::Kind::time;
    // The second split will take as long to make as this one did.
    const Clock::time_point search_ends = at(0.87) - (Clock::now() - began);
    tuning.ratings = Climb(trial, Question::Kind::estimate, options, workers,
                           began + ((search_ends - began) * 2 / 5), report)
                         .run(*current.ratings);
    tuning.lists = Climb(trial, Question::Kind::list, options, workers, search_ends, report)
                       .run(*current.lists);
  }

  Comparison check(
      {{"current", current}, {"tuned", {tuning.lists.best, tuning.ratings.best, tuning.next.best}}},
      options.count, options.sweep_k);
  const bool next_counts_repeats = next && next->trial.lists_rated;
  if (next) check.run_next(std::exchange(next, {})->trial, workers);
  check.run(check_trial(source, options, by_time, workers), workers, {});
  tuning.evaluation = check.result();
  if (const double share = user_share(source, options); share < 1) {
    tuning.evaluation.notes.push_back(fmt::format(
        "to keep its budget, the search learned from {:.2g}% of the users; a longer one takes more",
        100 * share));
  }
  if (next_counts_repeats) {
    tuning.evaluation.notes.emplace_back(
        "next was tuned with the users' own items listed, and a return to one counts as a hit");
  }
  judge(tuning.lists, tuning.evaluation, Question::Kind::list);
  judge(tuning.ratings, tuning.evaluation, Question::Kind::estimate);
  judge(tuning.next, tuning.evaluation, Question::Kind::next);
  if (options.progress) options.progress(1);
  return tuning;
}

}  // namespace cairn::query
