#pragma once

#include "crn/memory_net.hpp"
#include "query/estimates/pairs.hpp"
#include "storage/cache/stored_net.hpp"

#include <cairn/evaluation.hpp>

namespace cairn::query {

/// How to make a Trial.
struct TrialSpec {
  const Split* split;
  std::size_t fold = 0;
  /// Below 1, the trial knows only that seeded share of the users. The split cannot be `given`.
  double user_share = 1;
  /// A split by time first leaves out this latest share, and withholds the share before it.
  double ignored_share = 0;
  /// Withholds what each user did last, in place of what the split would.
  bool last_items = false;
  /// As in EvaluationOptions.
  bool liked_only = false;
};

/// A net in memory that has never seen the withheld ratings, and those ratings.
struct Trial {
  struct Asker {
    Number user;
    std::vector<Number> items;  ///< Withheld and known from training, rising.
    std::size_t unknown_items = 0;
    std::vector<Number> repeated = {};  ///< The user's own items that have withheld events, rising.
  };

  /// Keeps a seeded sample of the askers and of the pairs. Returns whether any were left out.
  bool thin(std::size_t most_askers, std::size_t most_pairs);

  [[nodiscard]] bool has_repeats() const;
  /// Makes an asker's repeated items as relevant as the new ones, and sets `lists_rated`.
  void count_repeats();
  /// Whether what is withheld may be taken to come after the training part.
  [[nodiscard]] bool tests_future() const {
    return kind == Split::Kind::time || kind == Split::Kind::given;
  }

  Split::Kind kind = Split::Kind::holdout;
  bool lists_rated = false;  ///< Whether `next` is asked to include what the user has.
  std::unique_ptr<crn::MemoryNet> net;
  std::vector<NumberedPair> pairs;
  std::vector<double> values;  ///< For each pair, as given.
  std::vector<Asker> askers;
  std::vector<Number> by_raters;  ///< The known items, most rated first.
  std::vector<bool> in_head;
};

/// How many trials a split has. Refuses one that makes no sense.
std::size_t trials_in(const Split& split);
/// An `automatic` split is by time if make_trial_by_time() gives one.
Trial make_trial(const storage::StoredNet& source, const TrialSpec& spec);
/// None if most ratings have no time, if all are of one day, or if nearly all of the latest are by
/// newcomers, whose lists cannot be measured.
std::optional<Trial> make_trial_by_time(const storage::StoredNet& source, const TrialSpec& spec);
/// Withholds what each user did last, for testing `next`.
Trial make_last_items_trial(const storage::StoredNet& source, std::uint64_t seed,
                            double user_share = 1);

}  // namespace cairn::query
