#pragma once

#include <cairn/store.hpp>

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace cairn::test {

/// Seeded made-up ratings. Items with low numbers are popular; those with high numbers are rare.
class RandomRatings {
 public:
  struct Shape {
    std::size_t users = 0;
    std::size_t items = 0;
  };

  RandomRatings(Scale scale, Shape shape, std::uint64_t seed)
      : scale_(std::move(scale)), shape_(shape), random_(seed) {}

  std::size_t below(std::size_t bound) { return random_() % bound; }
  std::string user() { return "u" + std::to_string(below(shape_.users)); }
  std::string item() { return "i" + std::to_string(below(1 + below(1 + below(shape_.items)))); }
  double value() {
    return scale_.value_of(1 + static_cast<int>(below(static_cast<std::size_t>(scale_.levels()))));
  }
  /// One of a few, so that repeated pairs are older, newer and of the same second.
  Time time() { return 1000 + static_cast<Time>(below(5)); }

  /// Half have a time.
  Rating rating() {
    Rating made{user(), item(), value()};
    if (below(2) == 0) made.time = time();
    return made;
  }

  /// Pairs may repeat.
  std::vector<Rating> ratings(std::size_t count) {
    std::vector<Rating> made(count);
    for (Rating& row : made) row = rating();
    return made;
  }

 private:
  Scale scale_;
  Shape shape_;
  std::mt19937_64 random_;
};

}  // namespace cairn::test
