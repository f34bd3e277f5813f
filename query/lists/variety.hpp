#pragma once

#include "crn/net.hpp"
#include "storage/cache/state.hpp"
#include "storage/catalog/terms.hpp"

#include <cairn/query.hpp>

#include <optional>
#include <span>

namespace cairn::query {

/// Reorders the top of a ranking so that each item is unlike those above it.
///
/// Each place goes to the item with the highest score × Π (1 − variety × likeness), over the items
/// already placed. Likeness is the mean of two cosines: of the items' raters, and of their titles
/// and tags. No place depends on a later one, so pages agree.
class Variety {
 public:
  /// How much of the ranking it reorders.
  static constexpr std::size_t depth = 200;

  Variety(const crn::Net& net, const storage::State& state, double variety,
          std::span<const Pick> ranking);

  /// Takes the best that is left, and returns its position in the ranking.
  std::optional<std::size_t> take();
  /// Says that an item has been given a place, whether it came from take() or from elsewhere.
  void place(std::string_view item);

 private:
  struct Features {
    std::vector<crn::Number> raters;
    std::vector<storage::Term> terms;
  };
  struct Waiting {
    std::string item;
    std::size_t position;
    /// Its score, discounted for the first `compared` of the placed items.
    double value;
    std::size_t compared = 0;
    std::optional<Features> features = {};
  };

  [[nodiscard]] Features features_of(std::string_view item) const;

  const crn::Net* net_;
  const storage::State* state_;
  double variety_;
  std::vector<Waiting> waiting_;
  std::vector<Features> placed_;
};

}  // namespace cairn::query
