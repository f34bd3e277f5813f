#pragma once

#include "query/rules/plan.hpp"

namespace cairn::query {

/// Every item's, or every user's, k nearest, inverted: for each peer, whose groups it is in.
class PeerGroups {
 public:
  struct Memberships {
    std::span<const Number> owners;  ///< Rising.
    std::span<const float> similarities;
  };

  static PeerGroups compute(const crn::Net& net, const Plan& plan, const crn::Workers& workers,
                            const Progress& progress);
  /// Throws ErrorKind::damaged if the data is not of this shape.
  explicit PeerGroups(ModelData data);

  [[nodiscard]] PeerGroups renumbered(const NumberMap& map) const;

  /// Empty for a number given out since. An owner may since have lost all its ratings.
  [[nodiscard]] Memberships of(Number peer) const {
    if (peer >= limit()) return {};
    const std::uint32_t first = data_.integers[1 + peer];
    const std::uint32_t count = data_.integers[2 + peer] - first;
    return {{data_.integers.data() + limit() + 2 + first, count},
            {data_.floats.data() + first, count}};
  }
  [[nodiscard]] Number limit() const { return data_.integers.front(); }
  /// The largest sum of similarities in any one group.
  [[nodiscard]] double heaviest() const { return heaviest_; }
  [[nodiscard]] const ModelData& data() const { return data_; }

 private:
  ModelData data_;  // Integers: the limit, where each peer's entries start, then their owners.
  double heaviest_ = 0;
};

}  // namespace cairn::query
