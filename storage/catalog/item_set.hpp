#pragma once

#include "crn/numbers.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cairn::storage {

/// A set of items' numbers, at one bit for each.
class ItemSet {
 public:
  static constexpr crn::Number word_bits = 64;

  [[nodiscard]] bool contains(crn::Number number) const {
    return ((word(number / word_bits) >> (number % word_bits)) & 1U) != 0;
  }
  void set(crn::Number number, bool is_member) {
    if (contains(number) == is_member) return;
    if (number / word_bits >= words_.size()) words_.resize((number / word_bits) + 1);
    words_[number / word_bits] ^= std::uint64_t{1} << (number % word_bits);
    is_member ? ++size_ : --size_;
  }
  void trim() { words_.shrink_to_fit(); }

  /// The members from word_bits * index on, with the first in the lowest bit.
  [[nodiscard]] std::uint64_t word(std::size_t index) const {
    return index < words_.size() ? words_[index] : 0;
  }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return words_.capacity() * sizeof(std::uint64_t); }

 private:
  std::vector<std::uint64_t> words_;
  std::size_t size_ = 0;
};

}  // namespace cairn::storage
