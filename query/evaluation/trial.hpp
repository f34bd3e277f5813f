#pragma once

#include "crn/memory_net.hpp"
#include "query/estimates/pairs.hpp"
#include "storage/cache/stored_net.hpp"

#include <cairn/evaluation.hpp>

namespace cairn::query {

/// A net in memory that has never seen the withheld ratings, and those ratings.
struct Trial {
  struct Asker {
    Number user;
    std::vector<Number> items;  ///< Withheld and known from training, rising.
    std::size_t unknown_items = 0;
  };

  /// Keeps a seeded sample of the askers and of the pairs. Returns whether any were left out.
  bool thin(std::size_t most_askers, std::size_t most_pairs);

  std::unique_ptr<crn::MemoryNet> net;
  std::vector<NumberedPair> pairs;
  std::vector<double> values;  ///< For each pair, as given.
  std::vector<Asker> askers;
  std::vector<Number> by_raters;  ///< The known items, most rated first.
  std::vector<bool> in_head;
};

/// How many trials a split has. Refuses one that makes no sense.
std::size_t trials_in(const Split& split);
/// With a `user_share` below 1, the trial knows only that seeded share of the users. Such a trial
/// needs a random split.
Trial make_trial(const storage::StoredNet& source, const Split& split, std::size_t fold,
                 double user_share = 1);

}  // namespace cairn::query
