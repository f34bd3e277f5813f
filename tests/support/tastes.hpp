#pragma once

#include <cairn/ratings.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <set>
#include <string>
#include <vector>

namespace cairn::test {

/// Seeded made-up ratings from 1 to 5, with the structure of real ones. Items belong to genres, and
/// within those to series that are watched together. Popularity and activity have long tails. Each
/// user has three favourite genres, and rates those higher. Users differ in generosity, and items
/// in quality.
inline std::vector<Rating> ratings_with_tastes(std::size_t users, std::uint64_t seed) {
  constexpr std::size_t genres = 12;
  constexpr std::size_t series_per_genre = 20;
  constexpr std::size_t items_per_series = 3;
  std::mt19937_64 dice(seed);
  const auto fraction = [&] { return static_cast<double>(dice() >> 11U) * 0x1p-53; };
  const auto mostly_low = [&](std::size_t bound) {
    return static_cast<std::size_t>(std::pow(fraction(), 2.5) * static_cast<double>(bound));
  };
  std::vector<double> qualities(genres * series_per_genre * items_per_series);
  for (double& quality : qualities) quality = fraction() - fraction();

  std::vector<Rating> ratings;
  for (std::size_t user = 0; user < users; ++user) {
    const std::vector favourites{dice() % genres, dice() % genres, mostly_low(genres)};
    const double generosity = fraction() - fraction();
    std::set<std::size_t> rated;
    for (std::size_t draws = 5 + mostly_low(60); draws > 0; --draws) {
      const std::size_t genre = fraction() < 0.7 ? favourites[dice() % 3] : mostly_low(genres);
      const std::size_t series = (genre * series_per_genre) + mostly_low(series_per_genre);
      const double liking = std::ranges::count(favourites, genre) > 0 ? 3.9 : 2.6;
      for (std::size_t part = 0; part < items_per_series; ++part) {
        const std::size_t item = (series * items_per_series) + part;
        if (fraction() < 0.45 || !rated.insert(item).second) continue;
        const double value = liking + generosity + qualities[item] + fraction() - fraction();
        ratings.push_back({"u" + std::to_string(user), "i" + std::to_string(item),
                           std::clamp(std::round(value), 1.0, 5.0)});
      }
    }
  }
  return ratings;
}

}  // namespace cairn::test
