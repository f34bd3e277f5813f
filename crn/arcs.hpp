#pragma once

#include "crn/buffer.hpp"
#include "crn/codes.hpp"

#include <cairn/scale.hpp>

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

namespace cairn::crn {

/// Arcs written out, in rising order of number.
struct ArcList {
  Buffer<Number> numbers;
  Buffer<Level> levels;

  [[nodiscard]] std::size_t size() const { return numbers.size(); }
  void push_back(Number number, Level level) {
    numbers.push_back(number);
    levels.push_back(level);
  }
  void resize(std::size_t size) {
    numbers.resize(size);
    levels.resize(size);
  }
  bool operator==(const ArcList&) const = default;
};

/// Levels fit a nibble on scales of at most 15; otherwise a code is a byte.
inline bool has_wide_codes(const Scale& scale) { return scale.levels() > 15; }

/// Where a row keeps the code of an offset. A group of 128 is sixteen 32-bit lanes, and nibble p of
/// lane l holds offset 16p + l, so that shifts alone widen codes in order at any vector width. Wide
/// codes put even p in the first 64 bytes of a group and odd p in the second.
struct CodePlace {
  CodePlace(Number offset, bool wide)
      : byte((offset / group_size * (wide ? 128 : 64)) + (offset % 16 * 4) + (offset / 32 % 4) +
             (wide ? offset / 16 % 2 * 64 : 0)),
        shift(wide ? 0 : offset / 16 % 2 * 4),
        mask(wide ? 0xFFU : 0x0FU) {}

  unsigned byte;
  unsigned shift;
  unsigned mask;
};

/// The relevance arcs of one item (to its raters) or of one case (to its items). Immutable.
///
/// A block with many arcs is a row of codes, one level for each number; the rest are one list.
class Arcs {
 public:
  struct Row {
    Number block;
    std::uint32_t count;
    boost::intrusive_ptr<Codes> codes;
  };

  /// The arcs that lead into a range of whole blocks.
  struct Part {
    std::span<const Row> rows;
    std::span<const Number> numbers;
    const Level* levels;
  };

  Arcs() = default;
  /// `owner` is the side of the node that the arcs leave, and `users` how many the net has.
  Arcs(const ArcList& arcs, Side owner, const Scale& scale, Number users);

  /// With no rows, for arcs that are read once.
  explicit Arcs(const ArcList& arcs) : row_threshold_(UINT16_MAX) { adopt(arcs); }

  /// A copy with `changes` applied, level 0 removing. Untouched rows are shared.
  [[nodiscard]] Arcs patched(const ArcList& changes) const;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool wide() const { return wide_; }
  [[nodiscard]] std::span<const Number> listed_numbers() const {
    return {listed_.data(), listed_count_};
  }

  [[nodiscard]] const Level* listed_levels() const {
    return reinterpret_cast<const Level*>(listed_.data() + listed_count_);
  }
  [[nodiscard]] std::span<const Row> rows() const { return {rows_.data(), rows_.size()}; }
  [[nodiscard]] Part within(Range range) const {
    const auto part = [](const auto& sorted, std::size_t first, std::size_t end, auto key) {
      auto begin = sorted.begin();
      auto stop = sorted.end();
      if (first > 0) begin = std::ranges::lower_bound(sorted, first, {}, key);
      if (begin != stop && std::invoke(key, stop[-1]) >= end) {
        stop = std::ranges::lower_bound(begin, stop, end, {}, key);
      }
      return std::span(begin, stop);
    };
    const auto numbers = part(listed_numbers(), range.first, range.end, std::identity());
    return {part(rows(), range.first / block_size, parts_of(range.end, block_size), &Row::block),
            numbers, listed_levels() + (numbers.data() - listed_.data())};
  }
  /// Asks for what within() will read.
  void prefetch() const {
    __builtin_prefetch(rows_.data());
    __builtin_prefetch(listed_.data());
    __builtin_prefetch(listed_levels());
  }
  [[nodiscard]] Level level_of(Number number) const;
  /// Replaces `out` with every arc.
  void list(ArcList& out) const;
  [[nodiscard]] std::size_t bytes() const;

 private:
  [[nodiscard]] const Row* row_of(Number block) const;
  [[nodiscard]] Row make_row(const Row* original, std::span<const Number> numbers,
                             const Level* levels) const;
  void adopt(const ArcList& arcs);

  // A query visits hundreds of nodes, so each has as few places in memory as it can.
  boost::container::small_vector<Row, 2> rows_;
  std::vector<Number> listed_;  // The numbers, then their levels as bytes.
  std::uint32_t listed_count_ = 0;
  std::uint32_t size_ = 0;
  std::uint16_t row_threshold_ = 0;
  bool wide_ = false;
};

/// Calls visit(block, first, count) for each run of `numbers` that shares a block.
template <class Visit>
void for_each_block(std::span<const Number> numbers, Visit visit) {
  for (std::size_t first = 0; first < numbers.size();) {
    const Number block = numbers[first] / block_size;
    const auto end =
        std::partition_point(numbers.begin() + static_cast<std::ptrdiff_t>(first), numbers.end(),
                             [&](Number n) { return n / block_size == block; });
    const auto last = static_cast<std::size_t>(end - numbers.begin());
    visit(block, first, last - first);
    first = last;
  }
}

}  // namespace cairn::crn
