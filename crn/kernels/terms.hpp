#pragma once

#include "crn/buffer.hpp"
#include "crn/numbers.hpp"

#include <cstdint>
#include <span>

namespace cairn::crn {

/// For each of some nodes, the term that its arcs carry at each level. Terms are whole units, so
/// that the order in which they are added cannot change a sum.
class TermTables {
 public:
  /// One block of a node's codes, and that node's place among the tables.
  struct Row {
    const std::uint8_t* codes;
    std::size_t source;
  };

  /// How many entries a table has: the levels and the absent 0, rounded up to whole shuffles.
  static constexpr std::size_t size_for(int levels) {
    return parts_of(static_cast<std::size_t>(levels) + 1, 16) * 16;
  }

  /// Makes room for `sources` tables. Their terms must fit 16 bits, signed or not as stated.
  void reset(int levels, std::size_t sources, bool are_signed);
  /// Sets a table to factor × by_level, rounded. However faint, a term that is not zero counts as
  /// at least one unit. `by_level` has size_for(levels) entries.
  void set(std::size_t source, float factor, const float* by_level) {
    set(source, {&factor, 1}, by_level);
  }
  /// The same for consecutive tables, one for each factor.
  void set(std::size_t first, std::span<const float> factors, const float* by_level);
  /// For 15 levels that are really sets of four: gives each level the sum of the weights whose bits
  /// it has. There are four weights for each table.
  void set_subset_sums(std::span<const std::int32_t> weights);

  [[nodiscard]] std::size_t table_size() const { return table_size_; }
  /// The tables lie end to end.
  [[nodiscard]] const std::int32_t* of(std::size_t source) const {
    return &terms_[source * table_size_];
  }
  /// Adds each row's terms to the sums of its block, a multiple of group_size.
  void add_rows(std::span<const Row> rows, std::span<std::int32_t> sums) const;

 private:
  std::size_t table_size_ = 0;
  std::int32_t offset_ = 0;  // Is added to the terms in `bytes_`, so that none is negative.
  Buffer<std::int32_t> terms_;
  Buffer<std::uint8_t> bytes_;  // For each 16 levels: their low bytes, then their high bytes.
};

/// Adds factor × terms[i], rounded up, to sums[numbers[i]]. Terms are positive.
void scatter(std::span<const Number> numbers, const float* terms, float factor, std::int32_t* sums);

}  // namespace cairn::crn
