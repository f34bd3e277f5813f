#include "tools/bench/generate.hpp"

#include <fmt/os.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

namespace cairn::bench {
namespace {

using Taste = std::array<double, 3>;

Taste random_taste(std::mt19937_64& random) {
  std::normal_distribution<double> normal(0, 0.6);
  return {normal(random), normal(random), normal(random)};
}

std::discrete_distribution<std::size_t> long_tail(std::size_t items) {
  const double head = static_cast<double>(items) / 25;
  return {items, 0, static_cast<double>(items),
          [head](double rank) { return std::pow(rank + head, -1.3); }};
}

std::lognormal_distribution<double> profile_sizes(const Shape& shape) {
  const double mean = static_cast<double>(shape.ratings) / static_cast<double>(shape.users);
  return std::lognormal_distribution<double>(std::log(mean) - 0.5, 1);
}

}  // namespace

void generate_csv(const Shape& shape, const std::filesystem::path& file) {
  std::mt19937_64 random(1);
  std::vector<Taste> appeal(shape.items);
  std::ranges::generate(appeal, [&] { return random_taste(random); });
  auto popularity = long_tail(shape.items);
  auto sizes = profile_sizes(shape);
  std::normal_distribution<double> mood(3.6, 0.9);
  std::vector<std::size_t> last_rater(shape.items);

  auto out = fmt::output_file(file.string());
  out.print("user,item,rating\n");
  for (std::size_t user = 1; user <= shape.users; ++user) {
    const Taste taste = random_taste(random);
    auto wanted = std::min(static_cast<std::size_t>(sizes(random)), shape.items / 2) + 1;
    while (wanted > 0) {
      const std::size_t item = popularity(random);
      if (last_rater[item] == user) continue;
      last_rater[item] = user;
      --wanted;
      const double liking =
          std::inner_product(taste.begin(), taste.end(), appeal[item].begin(), mood(random));
      out.print("{},{},{}\n", user, item + 1, std::clamp(std::lround(liking), 1L, 5L));
    }
  }
}

}  // namespace cairn::bench
