#pragma once

#include "crn/kernels/terms.hpp"

#include <array>
#include <cstdint>
#include <span>

// The fit asks only whether a peer rated an item, which takes one bit. So four peers' rows are
// packed into one row of nibbles, with the usual layout, and a pass over them reads a quarter as
// much. Bit b of a nibble belongs to the bth of the four.

namespace cairn::crn {

inline constexpr std::size_t peers_per_nibble = 4;

/// Packs every four rows of `columns` codes, a multiple of group_size, into one row. The packed
/// rows lie `stride` bytes apart.
void pack_presence(std::span<const TermTables::Row> rows, bool wide, std::size_t columns,
                   std::uint8_t* packed, std::size_t stride);

/// For `rows` packed rows that lie `stride` bytes apart, sets four totals each: the sum of `values`
/// over the columns that each peer rated. The values fit 16 signed bits, and are at most a block.
void sum_present(const std::uint8_t* packed, std::size_t rows, std::size_t stride,
                 std::span<const std::int32_t> values, std::int32_t* totals);

}  // namespace cairn::crn
