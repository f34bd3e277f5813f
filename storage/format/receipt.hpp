#pragma once

#include <cairn/ratings.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace cairn::storage {

/// What is remembered of a write that carried a retry key.
struct Receipt {
  std::string contents_hash;
  Time time = 0;
  std::uint64_t serial = 0;  ///< Its place in the order in which keys expire.
  std::vector<std::uint64_t> result;
};

std::string encode(const Receipt& receipt);
void decode(std::string_view bytes, Receipt& receipt);

}  // namespace cairn::storage
