#pragma once

#include <cairn/query.hpp>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cairn {

/// Which ratings are withheld. Seeded splits depend on the ids alone, not on the order of arrival.
struct Split {
  enum class Kind : std::uint8_t {
    holdout,        ///< A random `share`.
    folds,          ///< Each of `folds` random parts in turn.
    leave_one_out,  ///< One random rating of each user who has two or more.
    time,           ///< The latest `share` of the ratings, or of a count's events, that have times.
    given,          ///< `test`. Those of its pairs that are in the store are withheld from it.
    automatic,      ///< `time` if the store's times allow it, and otherwise `holdout`.
  };
  Kind kind = Kind::holdout;
  double share = 0.2;
  std::size_t folds = 5;
  std::uint64_t seed = 1;
  std::vector<Rating> test = {};
};

/// A figure is absent if there was nothing to measure it on.
struct Accuracy {
  std::optional<double> rmse, mae;
  /// Means over the test users known from training. Every withheld item is relevant, unless
  /// `liked_only`.
  std::optional<double> ndcg, precision, recall;
  /// The share of the items that appear in any list.
  std::optional<double> coverage;
  /// The share of the lists' places that the most rated 1% of the items take.
  std::optional<double> popular_share = {};
};

struct Scorecard {
  std::string name;
  Accuracy all;
  /// The head is the fewest items that hold half of the training ratings; the tail is the rest.
  Accuracy head, tail;
  /// The three above count only items that are new to a user. This counts only those that a user
  /// came back to, in lists with `include_rated`. It needs counts, split by time.
  Accuracy repeated = {};
  /// How well `next` finds each user's last item, which a split of its own withholds.
  Accuracy next = {};
};

struct EvaluationOptions {
  Split split = {.kind = Split::Kind::automatic};
  Rule rule = {};
  std::size_t count = 10;  ///< The length of the lists.
  bool sweep_k = false;    ///< Also fills Evaluation::by_k.
  Progress progress = {};
  /// Tests the lists of about this many users, and five times as many ratings; 0 tests them all.
  /// Unset, it is 0 on a store of up to 2,000,000 ratings, and 2,000 on a larger one.
  std::optional<std::size_t> sample = {};
  /// Counts a withheld rating as a hit only if it is in the top three tenths of the scale. On
  /// unary data and counts every rating is.
  bool liked_only = false;
};

struct Evaluation {
  struct AtK {
    std::size_t k = 0;
    Accuracy accuracy;
  };

  std::uint64_t training_ratings = 0, test_ratings = 0, test_users = 0;
  /// The rule ("cairn"), then the baselines "popularity" and "biases". A test of the future adds
  /// "recent", which lists what `trending` does.
  std::vector<Scorecard> scorecards;
  std::vector<AtK> by_k;
  /// How many ratings each item has, most first.
  std::vector<std::uint32_t> long_tail;
  /// Says if only a sample was tested, and why lists or ratings were left out.
  std::vector<std::string> notes;
  /// The kind of split that was made, which is never `automatic`.
  Split::Kind split = Split::Kind::holdout;
};

/// What `recommend`, `predict` and `next` use in place of the standard preset.
struct Settings {
  std::optional<Rule> lists;
  std::optional<Rule> ratings;
  std::optional<Rule> next = {};

  bool operator==(const Settings&) const = default;
};

struct TuneOptions {
  std::chrono::duration<double> budget = std::chrono::minutes(1);
  std::uint64_t seed = 1;
  std::size_t count = 10;
  bool save = true;
  bool sweep_k = false;  ///< For Tuning::evaluation, which then takes time beyond the budget.
  Progress progress = {};
  /// Whether to split by time, or else at random. Unset, it does if the store's times allow it.
  std::optional<bool> by_time = {};
};

struct Tuning {
  struct Trial {
    Rule rule;
    double score = 0;  ///< nDCG for lists and `next`, RMSE for ratings.
    double seconds = 0;
  };
  struct Outcome {
    std::vector<Trial> trials;  ///< In the order tried; the first is the current rule.
    Rule best;
    /// On a second split that the search never saw. Absent if there was nothing to measure.
    std::optional<double> current_score, best_score;
    /// Only then is `best` saved. False if someone saved another rule during the search.
    bool improved = false;
    /// What one answer took under each rule, in the search: the cost of the gain.
    std::optional<double> current_seconds = {}, best_seconds = {};
  };

  Outcome lists, ratings;
  /// On that second split: "current", "tuned", then the baselines.
  Evaluation evaluation;
  Outcome next = {};  ///< It has no trials unless the store has times.
};

}  // namespace cairn
