#pragma once

#include "crn/arcs.hpp"
#include "crn/kernels/terms.hpp"
#include "crn/renumbering.hpp"

#include <span>
#include <vector>

namespace cairn::crn {

/// The ratings of a few hundred peers, as a matrix with a column for each item that they rated,
/// and for every other item of a block in which one of them has a row.
/// A product with it costs what the peers' arcs do, whatever the size of the catalogue.
///
/// Products are in whole numbers, so they do not depend on how users and items are numbered. Arrays
/// by column are aligned, and padded to a multiple of group_size.
class PeerMatrix {
 public:
  /// Adds the peers' items to `columns`, which must be empty. The arcs must outlive their use here.
  void load(const Scale& scale, std::span<const Arcs* const> peers, Renumbering& columns);

  [[nodiscard]] std::size_t peers() const { return peers_.size(); }

  /// Adds weight × by_level[the peer's level] to the sum of each column that each peer rated,
  /// rounded as TermTables::set does. Each product must fit 16 signed bits.
  void add_levels(std::span<const float> weights, const float* by_level, std::int32_t* sums);
  /// Exactly what the last add_levels() added for a peer's rating.
  [[nodiscard]] std::int32_t term(std::size_t peer, Level level) const {
    return level_terms_.of(peer)[level];
  }

  /// The two products below ask only whether a peer rated an item. This must come before them.
  void pack_presence();
  /// The greatest size of a weight for add_present().
  static constexpr std::int32_t heaviest_weight = INT16_MAX / 4;
  /// Adds each peer's weight, a whole number, to the sum of each column that it rated.
  void add_present(std::span<const float> weights, std::int32_t* sums);
  /// Sets each peer's total to the sum of the values of its columns. Values fit 16 signed bits.
  void sum_present(const std::int32_t* values, std::span<float> totals);

 private:
  /// A block of items in which some peer has a row of codes. All of its items have columns.
  struct Block {
    Range columns;                      ///< A multiple of group_size.
    std::vector<TermTables::Row> rows;  ///< Their sources are peers.
    std::size_t first_packed = 0;       ///< Among the packed rows of all blocks.
  };
  void find_blocks(Renumbering& columns);
  void find_lists(Renumbering& columns);

  int levels_ = 0;
  bool wide_ = false;
  std::span<const Arcs* const> peers_;
  std::vector<Block> blocks_;
  // The arcs that are not in a row, peer after peer. One loop runs over them all, since the end of
  // a short loop for each peer would be mispredicted.
  Buffer<Number> listed_items_;
  Buffer<Number> listed_columns_;
  Buffer<std::uint32_t> listed_peers_;
  Buffer<Level> listed_levels_;
  std::vector<std::size_t> list_starts_;  // By peer, and one more.
  TermTables level_terms_;

  Buffer<std::uint8_t> packed_;
  std::vector<TermTables::Row> packed_rows_;
  TermTables subset_terms_;
  Buffer<std::int32_t> by_peer_;
  Buffer<std::int32_t> by_row_;
  Buffer<std::int64_t> running_totals_;
  Buffer<std::int64_t> totals_;
};

}  // namespace cairn::crn
