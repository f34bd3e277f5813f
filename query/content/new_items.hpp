#pragma once

#include "query/content/lookalikes.hpp"

namespace cairn::query {

/// An item that stands for what a list's asker wants, and how strongly.
struct Seed {
  std::string item;
  double weight = 0;
};

/// The new items that a list may hold, best first, by how they resemble its seeds.
///
/// A term is worth the mean weight of the entries that have it, where any but a seed weighs
/// nothing. An item scores the sum of its terms' worth over the root of their number. Equal scores
/// are in a fixed but arbitrary order, because ordering by id would mean reading every entry that
/// ties.
class NewItems {
 public:
  struct Request {
    const Filter* filter;
    /// Whether to leave out the items that have some ratings, though few.
    bool only_unrated = false;
    bool explain = false;
    std::function<bool(std::string_view item)> is_unwanted;
  };

  /// It calls `seeds` only if there is any new item to score.
  NewItems(const storage::StoredNet& whole, const crn::Net& net, Request request,
           const std::function<std::vector<Seed>()>& seeds);

  /// The next best. Its score is `ceiling` times its share of the best one's. `ceiling` is above 0.
  std::optional<Pick> next(double ceiling);

 private:
  struct Ranked {
    double score;
    storage::ItemRef item;
  };

  /// The unrated entries that meet the filter's conditions, sorted. Absent if it has none to meet.
  [[nodiscard]] std::optional<std::vector<storage::ItemRef>> unrated_candidates() const;
  void weigh_terms(const storage::CatalogColumn& content);
  void rank(const storage::CatalogColumn& content,
            const std::optional<std::vector<storage::ItemRef>>& unrated);
  [[nodiscard]] CatalogEntry entry_of(storage::ItemRef item) const;
  [[nodiscard]] Explanation explain(const CatalogEntry& entry, double score) const;

  const storage::StoredNet* whole_;
  const crn::Net* net_;
  Request request_;
  std::vector<Seed> seeds_;
  std::vector<std::vector<storage::Term>> seed_terms_;
  std::vector<WeightedTerm> worth_;  // In order of term.
  std::vector<Ranked> heap_;
  double best_ = 0;
};

}  // namespace cairn::query
