#pragma once

#include "crn/numbers.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace cairn::storage {

/// One side's ids, numbered in order of first arrival, each with a count of its rows.
///
/// In a file that is not grouped, every look-up misses the CPU's caches. So a short id, its number
/// and its count share one small slot, where a general map would miss three times.
class StagedIds {
 public:
  struct Slot {
    std::uint64_t key = 0;  ///< 0 if the slot is free.
    crn::Number number = 0;
    std::uint32_t rows = 0;
  };

  /// Null for an id that was never added. A slot lasts until the next add().
  Slot* find(std::string_view id);
  /// Gives a new, non-empty id the number size().
  Slot& add(std::string_view id);

  [[nodiscard]] crn::Number size() const { return static_cast<crn::Number>(starts_.size() - 1); }
  [[nodiscard]] std::string_view id(crn::Number number) const {
    return {text_.data() + starts_[number], starts_[number + 1] - starts_[number]};
  }
  [[nodiscard]] std::vector<std::uint32_t> rows_by_number() const;

 private:
  /// The first slot on the key's path that is free, or that has the key and satisfies `is_wanted`.
  template <class Test>
  Slot& probe(std::uint64_t key, Test is_wanted);
  Slot& place(const Slot& slot);
  void grow();

  std::vector<Slot> slots_ = std::vector<Slot>(16);  // A power of two, at most half full.
  std::string text_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace cairn::storage
