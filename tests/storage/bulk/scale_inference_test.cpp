#include "tests/support/stores.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <string>
#include <vector>

namespace cairn::test {
namespace {

std::string inferred(const std::vector<double>& values, int repeats = 1) {
  Bulk bulk;
  for (int round = 0; round < repeats; ++round) {
    for (const double value : values) bulk.add("u", "i", value);
  }
  return bulk.scale().to_string();
}

TEST_CASE("a scale ends where the ratings do, once they show it") {
  CHECK(inferred({0, 1, 2}) == "0:2");
  CHECK(inferred({0, 1}) == "binary");
  CHECK(inferred({0, 3}) == "0:5");
  CHECK(inferred({1, 2, 3}) == "1:5");
  CHECK(inferred({1, 2, 3}, 40) == "1:3");
  CHECK(inferred({1, 2, 3, 4, 5, 6, 7}, 40) == "1:7");
}

TEST_CASE("long-tailed amounts get a logarithmic scale, and one stray value does not") {
  std::vector<double> hours;
  std::vector<double> stray = {999};
  for (int step = 0; step <= 50; ++step) {
    hours.push_back(std::round(std::pow(120'000, step / 50.0)) / 10);
    stray.push_back(step / 10.0);
  }
  CHECK(inferred(hours) == "logarithmic:0.1");
  CHECK(inferred(stray).starts_with("continuous"));
}

TEST_CASE("a logarithmic scale keeps each amount, and doubles from level to level") {
  const Scale scale = Scale::parse("logarithmic:0.1");
  CHECK(scale.level_of(0) == 1);
  CHECK(scale.level_of(0.2) == 2);
  CHECK(scale.level_of(1) == 4);
  CHECK(scale.level_of(12'000) == 15);
  CHECK_FALSE(scale.level_of(-1));
  CHECK_THROWS_AS(Scale::parse("logarithmic:0"), Error);
  const std::vector<Rating> ratings = {{"u", "a", 0}, {"u", "b", 0.3}, {"u", "c", 12'000.5}};
  const TempStore hours(scale, ratings);
  CHECK(all_ratings(hours.store) == ratings);
  CHECK(hours.store.verify().sound());
}

}  // namespace
}  // namespace cairn::test
