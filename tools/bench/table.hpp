#pragma once

#include <cairn/store.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace cairn::bench {

/// Ratings in plain arrays, with users and items numbered.
struct Table {
  /// One user's ratings, in order of item number.
  struct Case {
    std::string id;
    std::vector<std::uint32_t> items;
    std::vector<std::uint8_t> levels;
  };

  static Table of(const Store& store);
  [[nodiscard]] Bulk bulk() const;
  /// The position in `cases` of a user who is there.
  [[nodiscard]] std::uint32_t number_of(const std::string& user) const;

  Scale scale;
  std::vector<std::string> item_ids = {};
  std::vector<Case> cases = {};  ///< In id order.
};

}  // namespace cairn::bench
