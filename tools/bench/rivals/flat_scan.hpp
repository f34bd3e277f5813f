#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "tools/bench/rivals/pearson.hpp"
#include "tools/bench/table.hpp"

namespace cairn::bench {

/// Finds Pearson neighbours by reading every case, in order, against a dense copy of the target.
class FlatScan {
 public:
  explicit FlatScan(const Table& table);

  /// With `raters_of`, only the cases that hold that item are compared.
  std::vector<Match> neighbors(std::uint32_t target, std::size_t k,
                               std::optional<std::uint32_t> raters_of = {});
  /// The mean-centred estimate from peers who rated the item, in the scale's values.
  [[nodiscard]] double estimate(std::uint32_t target, std::uint32_t item,
                                const std::vector<Match>& peers) const;
  /// How many of the `wanted` scans make a short pass. Each costs about the same, whoever asks.
  [[nodiscard]] std::size_t affordable(std::size_t wanted) const;

 private:
  /// 0 if the user has not rated the item.
  [[nodiscard]] std::uint8_t level_of(std::uint32_t user, std::uint32_t item) const;
  template <class Sums>
  void scan(std::uint32_t target, std::optional<std::uint32_t> raters_of,
            const std::vector<Sums>& terms, BestMatches& best) const;

  Scale scale_;
  std::uint32_t level_count_;
  std::vector<Totals> totals_;
  std::vector<std::size_t> starts_;  ///< Each case's place in items_ and levels_, then their end.
  std::vector<std::uint32_t> items_;
  std::vector<std::uint8_t> levels_;
  std::vector<NarrowSums> narrow_terms_;
  std::vector<WideSums> wide_terms_;
  std::vector<std::uint16_t>
      target_rows_;  ///< By item: where the target's level starts in the terms.
};

}  // namespace cairn::bench
