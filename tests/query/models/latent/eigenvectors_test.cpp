#include "query/models/latent/eigenvectors.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

namespace cairn::test::latent {
namespace {

// On a diagonal matrix whose other entries are all `rest`.
void check_leading(std::vector<double> diagonal, double rest, std::size_t count) {
  CAPTURE(diagonal.size());
  CAPTURE(rest);
  diagonal.resize(300, rest);
  const query::latent::Symmetric matrix{
      diagonal.size(), [&](std::span<const double> in, std::span<double> out) {
        std::ranges::transform(in, diagonal, out.begin(), std::multiplies());
      }};
  const auto vectors = leading_eigenvectors(matrix, count, [](double) {});

  std::vector<double> expected = diagonal;
  std::ranges::sort(expected, std::greater());
  expected.resize(count);
  std::erase_if(expected, [](double value) { return value <= 0; });
  REQUIRE(vectors.size() == expected.size());
  std::vector<double> image(diagonal.size());
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    matrix.multiply(vectors[i], image);
    for (std::size_t j = 0; j < vectors.size(); ++j) {
      const double product =
          std::inner_product(image.begin(), image.end(), vectors[j].begin(), 0.0);
      REQUIRE(product == doctest::Approx(i == j ? expected[i] : 0).epsilon(1e-6));
    }
  }
}

TEST_CASE("the leading eigenvectors are found in awkward spectra") {
  for (const std::size_t count : {1U, 5U, 50U}) {
    CAPTURE(count);
    check_leading({}, 0, count);
    check_leading({}, 2, count);
    check_leading({7}, 0, count);
    check_leading({9, 9, 9, 4, 4, 1}, 0, count);
    check_leading({-90, -50, 3, 2, 1}, -1, count);
    check_leading({1e8, 30, 20, 10}, 0, count);
  }
}

}  // namespace
}  // namespace cairn::test::latent
