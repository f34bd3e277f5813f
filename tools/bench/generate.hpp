#pragma once

#include <cstddef>
#include <filesystem>

namespace cairn::bench {

struct Shape {
  std::size_t users = 6000;
  std::size_t items = 3700;
  std::size_t ratings = 1'000'000;  ///< Roughly.
};

/// Writes made-up ratings from 1 to 5 as CSV. Users have tastes, and both profile sizes and item
/// popularity have long tails.
void generate_csv(const Shape& shape, const std::filesystem::path& file);

}  // namespace cairn::bench
