#pragma once

#include "crn/numbers.hpp"

#include <string>
#include <string_view>

namespace cairn::crn {

/// The external ids of consecutive numbers. An unused number has the empty id.
class NamePage {
 public:
  static constexpr Number size = 256;
  using Names = std::array<std::string_view, size>;

  explicit NamePage(const Names& names);

  [[nodiscard]] std::string_view name(Number number) const {
    const Number slot = number % size;
    return {text_.data() + starts_[slot], starts_[slot + 1] - starts_[slot]};
  }
  /// The first eight bytes as an integer, which settles most comparisons of ids.
  [[nodiscard]] const std::uint64_t& prefix(Number number) const {
    return prefixes_[number % size];
  }
  [[nodiscard]] Names names() const;
  [[nodiscard]] std::size_t bytes() const { return sizeof(NamePage) + text_.size(); }

 private:
  std::string text_;
  std::array<std::uint32_t, size + 1> starts_{};
  std::array<std::uint64_t, size> prefixes_{};
};

}  // namespace cairn::crn
