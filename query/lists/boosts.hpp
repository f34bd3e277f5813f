#pragma once

#include "storage/catalog/condition.hpp"
#include "storage/catalog/item_set.hpp"

#include <cairn/query.hpp>

#include <memory>
#include <span>

namespace cairn::storage {
class StoredNet;
}

namespace cairn::query {

/// A condition and a factor, as in tag=sale:1.5.
struct Boost {
  /// Throws invalid_input, saying what is wrong with the text.
  static Boost parse(std::string_view text);

  std::string condition_text;
  storage::Condition condition;
  double factor = 1;
};

/// A list's boosts, for one state. A factor multiplies a positive score and divides a negative one,
/// so that a factor above 1 always moves an item up.
class Boosts {
 public:
  Boosts() = default;
  Boosts(const storage::StoredNet& net, std::span<const std::string> texts);

  [[nodiscard]] bool empty() const { return boosts_.empty(); }
  [[nodiscard]] std::vector<Boost> list() const;
  /// An item is its number or, if it has no ratings, its CatalogEntry.
  [[nodiscard]] double applied(const auto& item, double score) const {
    for (const Matched& one : boosts_) {
      if (one.covers(item)) score = scaled(score, one.boost.factor);
    }
    return score;
  }
  /// No lower score can be boosted to `score`.
  [[nodiscard]] double least_that_reaches(double score) const {
    return scaled(score, 1 / greatest_factor_);
  }
  /// Adds a part for each boost in the boosted score, and takes it out of the remainder.
  void explain(const auto& item, double boosted, Explanation& because) const {
    const auto first = std::ssize(because.parts);
    for (auto one = boosts_.rbegin(); one != boosts_.rend(); ++one) {
      if (!one->covers(item)) continue;
      const double gain = boosted - scaled(boosted, 1 / one->boost.factor);
      because.parts.insert(because.parts.begin() + first,
                           {.id = one->boost.condition_text, .amount = gain, .is_boost = true});
      because.remainder -= gain;
      boosted -= gain;
    }
  }

 private:
  struct Matched {
    Boost boost;
    std::shared_ptr<const storage::ItemSet> items;

    [[nodiscard]] bool covers(crn::Number item) const {
      return items->contains(item) != boost.condition.is_negated();
    }
    [[nodiscard]] bool covers(const CatalogEntry& entry) const {
      return boost.condition.accepts(entry);
    }
  };

  static double scaled(double score, double factor) {
    return score < 0 ? score / factor : score * factor;
  }

  std::vector<Matched> boosts_;
  double greatest_factor_ = 1;
};

}  // namespace cairn::query
