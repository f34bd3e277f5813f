#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace cairn::crn {

/// The internal number of a user or an item. Two states of a store may number them differently.
using Number = std::uint32_t;
/// A rating's place on the scale, from 1. Zero means no rating.
using Level = std::uint8_t;

enum class Side : std::uint8_t { users, items };
inline constexpr std::array both_sides{Side::users, Side::items};

constexpr Side opposite(Side side) { return side == Side::users ? Side::items : Side::users; }

template <class T>
struct PerSide {
  T users{};
  T items{};

  T& operator[](Side side) { return side == Side::users ? users : items; }
  const T& operator[](Side side) const { return side == Side::users ? users : items; }
  bool operator==(const PerSide&) const = default;
};

/// Numbers in a block: the unit of propagation, storage and copy-on-write.
inline constexpr Number block_size = 4096;
/// Numbers whose codes are interleaved. Per-number arrays are padded to a multiple of group_size.
inline constexpr Number group_size = 128;

/// So many rows of bytes add up within 16 bits.
inline constexpr std::size_t rows_per_pass = 256;

/// The numbers from `first` up to `end`.
struct Range {
  std::size_t first = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - first; }
};

constexpr std::size_t parts_of(std::size_t count, std::size_t part) {
  return (count + part - 1) / part;
}
constexpr std::size_t padded(std::size_t count) { return parts_of(count, group_size) * group_size; }

}  // namespace cairn::crn
