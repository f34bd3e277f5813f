#pragma once

#include "query/lists/filter.hpp"
#include "query/lists/scorers/scorers.hpp"
#include "storage/cache/stored_net.hpp"

// Lists about a new item, made through its lookalikes: the rated items whose titles and tags
// resemble its own.

namespace cairn::query {

/// An item is new until it has this many ratings.
inline constexpr std::int64_t enough_ratings = 5;

/// Whether titles and tags may stand in for ratings without being asked for. They may not under a
/// rule that names a formula, whose answers must be exactly that formula's.
bool may_use_content(const Rule& rule);

/// Searching titles and tags takes time in proportion to the catalogue. In a larger one it is done
/// only where the caller asks for it, or where there could be no answer without it.
bool has_small_catalog(const storage::State& state);

/// How much a term says: more, the fewer entries have it. It is above zero.
double weight_of_term(const storage::CatalogColumn& content, std::size_t entries_with_it);
std::size_t entries_with(const storage::CatalogColumn& content, storage::Term term);

struct WeightedTerm {
  storage::Term term;
  double weight;
};

/// Calls visit(item, sum, terms) for each entry that has any of `wanted`, with the sum of their
/// weights and the number of terms that it has in all.
void visit_sharers(const storage::CatalogColumn& content, std::span<const WeightedTerm> wanted,
                   const std::function<void(storage::ItemRef, double, std::size_t)>& visit);

class Lookalikes {
 public:
  /// Absent unless the item is new and resembles some rated item. `whole` gives the catalogue, and
  /// `net` is the calling thread's view of the same state.
  static std::optional<Lookalikes> of(const storage::StoredNet& whole, const crn::Net& net,
                                      std::string_view item, const crn::TargetCase& target);

  /// The lookalikes themselves, blended with what the item's own ratings say.
  [[nodiscard]] std::vector<Neighbor> similar(const Plan& plan, std::size_t count,
                                              const Filter& filter) const;
  /// Scores the users who rated the closest lookalikes, blended likewise.
  [[nodiscard]] Scores audience(const Plans& plans) const;

 private:
  Lookalikes(const crn::Net& net, const crn::TargetCase& target, Candidates resemblance)
      : net_(&net), target_(&target), resemblance_(std::move(resemblance)) {}

  /// The share of a score that the item's own ratings give.
  [[nodiscard]] double own_share() const;
  [[nodiscard]] Scores blended(Side side, Scores borrowed, Scores own) const;

  const crn::Net* net_;
  const crn::TargetCase* target_;
  Candidates resemblance_;
};

}  // namespace cairn::query
