#pragma once

#include "crn/ranking.hpp"
#include "query/lists/boosts.hpp"
#include "query/lists/candidates.hpp"
#include "query/peers/explanations.hpp"

#include <cairn/query.hpp>

namespace cairn::query {

/// The conditions that a list's options set on items: its tags and its filters.
std::vector<storage::Condition> conditions_of(const ListOptions& options);

/// Which users or items a list may hold, as numbers of one state, and which of them are boosted.
/// Threads may share it.
class Filter {
 public:
  /// Admits all.
  Filter() = default;
  /// For a list of the side `listed`. `options` must outlive it.
  Filter(const storage::StoredNet& net, crn::Side listed, const ListOptions& options);
  /// Admits all, even what the target has rated.
  static Filter with_rated();

  [[nodiscard]] bool includes_rated() const { return includes_rated_; }
  [[nodiscard]] std::size_t offset() const { return offset_; }
  [[nodiscard]] Filter without_offset() const;
  /// How many must be ranked to give `count` after the offset.
  [[nodiscard]] std::size_t depth(std::size_t count) const {
    return count + std::min(offset_, SIZE_MAX - count);
  }

  template <class Entry>
  void skip_offset(std::vector<Entry>& list) const {
    const auto skipped = static_cast<std::ptrdiff_t>(std::min(offset_, list.size()));
    list.erase(list.begin(), list.begin() + skipped);
  }

  /// Whether choose() would only take the best scores as they are.
  [[nodiscard]] bool changes_nothing() const;
  [[nodiscard]] bool admits(const crn::Net& net, crn::Side side, crn::Number number) const;
  /// The same for an item that need have no ratings.
  [[nodiscard]] bool admits(const CatalogEntry& entry) const;
  [[nodiscard]] bool hides(crn::Side side, crn::Number number) const;
  /// Numbers that include all it admits, if its conditions leave no more than `most`.
  [[nodiscard]] std::optional<std::vector<crn::Number>> few_admitted(crn::Number limit,
                                                                     std::size_t most) const;

  [[nodiscard]] std::span<const storage::Condition> conditions() const { return conditions_; }
  /// The ids of `only` that have no ratings. Absent if any id is allowed.
  [[nodiscard]] std::optional<std::span<const std::string_view>> only_unrated() const;
  [[nodiscard]] const Boosts& boosts() const { return boosts_; }

  /// The `count` best candidates that are admitted and score above `floor`, best first, with their
  /// boosted scores.
  [[nodiscard]] std::vector<crn::Scored> choose(const crn::Net& net, crn::Side side,
                                                const Candidates& candidates, std::size_t count,
                                                double floor = crn::excluded) const;

  /// Explains a score that choose() gave, from the reasons for the score before any boost. Hidden
  /// items are not named: what they contributed stays in the remainder.
  [[nodiscard]] Explanation explain(const crn::Net& net, const crn::Scored& chosen,
                                    Contributions reasons) const;

 private:
  /// The items that a list must be among or, if `is_negated`, must not be among.
  struct Requirement {
    std::shared_ptr<const storage::ItemSet> items;
    bool is_negated;
  };
  /// Ids as numbers where they have one. Both lists are sorted.
  struct Ids {
    std::vector<crn::Number> numbers;
    std::vector<std::string_view> unrated;
  };

  static Ids ids_of(const crn::Net& net, crn::Side side, std::span<const std::string> ids);
  /// admits(), apart from the caller's predicate.
  [[nodiscard]] bool passes(crn::Number number) const;
  [[nodiscard]] std::vector<crn::Scored> best_passing(const crn::Net& net, crn::Side side,
                                                      const Candidates& candidates,
                                                      std::size_t count, double floor) const;

  const ListOptions* options_ = nullptr;
  std::shared_ptr<const storage::ItemSet> hidden_;
  std::vector<storage::Condition> conditions_;
  std::vector<Requirement> requirements_;
  Ids excluded_;
  std::optional<Ids> only_;
  Boosts boosts_;
  bool includes_rated_ = false;
  std::size_t offset_ = 0;
};

}  // namespace cairn::query
