#include "crn/kernels/finish.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "tests/query/models/latent/dense.hpp"
#include "tests/support/checks.hpp"

namespace cairn::test::latent {
namespace {

using crn::Side;

void check_against_dense(const Table& table, const Scale& scale, std::size_t dimensions) {
  const crn::MemoryNet net = net_of(table, scale);
  for (const query::LatentSpec& spec : spectral_specs(dimensions)) {
    INFO(describe(spec));
    const std::vector<double> found = cosines(fit(net, spec), net, spec.peers, 0);
    std::vector<double> expected = dense_cosines(table, scale, spec, 0);
    expected.resize(found.size(), crn::excluded);
    for (std::size_t i = 0; i < found.size(); ++i) {
      REQUIRE((found[i] == expected[i] || std::abs(found[i] - expected[i]) < 1e-6));
    }
  }
}

Table films() {
  Table table{{1, 1, 1}, {7, 7, 7}, {3, 1, 1}, {5, 7, 7}};
  table.insert(table.end(), 4, {3, 1, 0});
  table.insert(table.end(), 4, {5, 7, 0});
  return table;
}

TEST_CASE("filling gaps biases the covariance of three films, and co-rated entries do not") {
  const crn::MemoryNet net = net_of(films(), Scale::interval(1, 7));
  const auto check = [&](Entries entries, std::array<double, 3> expected) {
    const std::vector<double> values =
        query::covariance_table(
            net, {.method = Method::pca, .fill = Fill::column, .covariance = entries})
            .values;
    CHECK(std::abs(values.at(1) - expected[0]) < 0.005);
    CHECK(std::abs(values.at(2) - expected[1]) < 0.005);
    CHECK(std::abs(values.at(5) - expected[2]) < 0.005);
  };
  check(Entries::filled, {4.36, 2.18, 3.27});
  check(Entries::observed, {4.36, 8, 12});
}

TEST_CASE("the covariance table is the dense one, in order of id") {
  const Scale scale = Scale::interval(0.5, 5, 0.5);
  const Table table = random_table(14, 9, 40, scale);
  const crn::MemoryNet net = net_of(table, scale, true);
  for (const query::LatentSpec& spec : spectral_specs(3)) {
    INFO(describe(spec));
    const Covariances found = query::covariance_table(net, spec);
    const Dense expected = dense_moments(table, scale, spec);
    const std::size_t size = expected.size();
    REQUIRE(found.ids.size() == size);
    CHECK(std::ranges::is_sorted(found.ids));
    for (std::size_t i = 0; i < size * size; ++i) {
      CHECK(found.values.at(i) == doctest::Approx(expected[i / size][i % size]).epsilon(1e-10));
    }
  }
}

TEST_CASE("svd and pca give the dense cosines") {
  SUBCASE("on the worked tables, with few dimensions and with too many") {
    const Table six{{7, 6, 7, 4, 5, 4},
                    {6, 7, 0, 4, 3, 4},
                    {0, 3, 3, 1, 1, 0},
                    {1, 2, 2, 3, 3, 4},
                    {1, 0, 1, 2, 3, 3}};
    for (const std::size_t dimensions : {2U, 50U}) {
      check_against_dense(six, Scale::interval(1, 7), dimensions);
      check_against_dense(films(), Scale::interval(1, 7), dimensions);
    }
  }
  SUBCASE("on a scale with negative values") {
    const Scale scale = Scale::continuous(-10, 10, 0.5);
    check_against_dense(random_table(40, 30, 40, scale), scale, 7);
  }
  SUBCASE("on a matrix large enough for Lanczos") {
    const Scale scale = Scale::interval(1, 5);
    check_against_dense(random_table(150, 140, 15, scale), scale, 10);
  }
  SUBCASE("on a large matrix whose rank is less than the dimensions") {
    const Scale scale = Scale::interval(1, 5);
    check_against_dense(random_table(6, 160, 80, scale), scale, 20);
  }
}

TEST_CASE("ratings that are all alike give cosines of 1 under svd and 0 under pca") {
  for (const Scale& scale : {Scale::unary(), Scale::interval(0.1, 0.5, 0.1)}) {
    for (const Table& table :
         {Table{{1}}, Table{{1, 1, 0, 1}}, random_table(150, 140, 15, Scale::unary())}) {
      const crn::MemoryNet net = net_of(table, scale);
      for (const query::LatentSpec& spec : spectral_specs(5)) {
        INFO(describe(spec));
        const query::LatentModel model = fit(net, spec);
        const double expected = spec.method == Method::svd ? 1 : 0;
        CHECK(static_cast<double>(model.dimensions()) == expected);
        const std::vector<double> found = cosines(model, net, spec.peers, 0);
        CHECK(std::ranges::count(found, expected) == net.totals().known[spec.peers]);
      }
    }
  }
}

TEST_CASE("matrices that are too large are refused") {
  const Table wide{std::vector<crn::Level>(query::max_observed_covariance + 1, 1)};
  const crn::MemoryNet net = net_of(wide, Scale::unary());
  query::LatentSpec spec{.method = Method::pca, .covariance = Entries::observed};
  check_error(ErrorKind::invalid_input, "limited to 8000 items", [&] { fit(net, spec); });
  check_error(ErrorKind::invalid_input, "at most 200", [&] { query::covariance_table(net, spec); });
  spec.peers = Side::items;
  CHECK(query::covariance_table(net, spec).ids.size() == 1);
}

}  // namespace
}  // namespace cairn::test::latent
