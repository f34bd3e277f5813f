#include "crn/kernels/finish.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "tests/query/models/latent/tables.hpp"
#include "tests/support/checks.hpp"

namespace cairn::test::latent {
namespace {

using crn::Number;
using crn::Side;
using query::LatentModel;

const Scale& five_stars() {
  static const Scale scale = Scale::interval(1, 5);
  return scale;
}

std::vector<query::LatentSpec> every_spec() {
  std::vector<query::LatentSpec> specs = spectral_specs(4);
  specs.push_back({.method = Method::mf, .dimensions = 4});
  return specs;
}

TEST_CASE("a latent model depends neither on the order of arrival nor on the threads") {
  const Table table = random_table(270, 140, 10, five_stars());
  const crn::MemoryNet forwards = net_of(table, five_stars());
  const crn::MemoryNet backwards = net_of(table, five_stars(), true);
  const crn::Workers workers(3);
  for (const query::LatentSpec& spec : every_spec()) {
    INFO(describe(spec));
    const Number last = forwards.limit(spec.peers) - 1;
    const auto one = cosines(fit(forwards, spec), forwards, spec.peers, 0);
    const auto other =
        cosines(LatentModel::fit(backwards, spec, workers, {}), backwards, spec.peers, last);
    for (Number i = 0; i <= last; ++i) {
      REQUIRE((one[i] == other[last - i] || std::abs(one[i] - other[last - i]) < 1e-9));
    }
  }
}

TEST_CASE("a latent model answers on a later net") {
  const Table before = random_table(30, 30, 60, five_stars());
  // On each side, 30 is a copy of 0, 31 has rated only what is new, and 5 has lost its ratings.
  for (const query::LatentSpec& spec : every_spec()) {
    INFO(describe(spec));
    Table after = before;
    after.resize(32);
    for (auto& row : after) row.resize(32);
    const auto cell = [&](std::size_t peer, std::size_t feature) -> crn::Level& {
      return spec.peers == Side::users ? after[peer][feature] : after[feature][peer];
    };
    for (std::size_t feature = 0; feature < 30; ++feature) {
      cell(30, feature) = cell(0, feature);
      cell(5, feature) = 0;
    }
    cell(31, 31) = 4;

    const crn::MemoryNet fitted = net_of(before, five_stars());
    const crn::MemoryNet later = net_of(after, five_stars());
    const LatentModel model = fit(fitted, spec);
    std::vector<double> expected = cosines(model, fitted, spec.peers, 0);
    REQUIRE(expected[5] != crn::excluded);
    expected[5] = crn::excluded;
    CHECK(cosines(model, later, spec.peers, 30) == expected);
    CHECK(std::ranges::max(cosines(model, later, spec.peers, 31)) == crn::excluded);
  }
}

TEST_CASE("mf passes over items that are new or gone") {
  Table table = random_table(30, 20, 60, five_stars());
  const crn::MemoryNet fitted = net_of(table, five_stars());
  const LatentModel model = fit(fitted, {.method = Method::mf});
  const LatentModel::Folded before(model, fitted, target_of(fitted, Side::users, 0));
  const auto gone =
      static_cast<Number>(std::find(table[0].begin() + 3, table[0].end(), 0) - table[0].begin());
  for (auto& row : table) {
    row.at(gone) = 0;
    row.push_back(5);
  }
  const crn::MemoryNet later = net_of(table, five_stars());
  const LatentModel::Folded after(model, later, target_of(later, Side::users, 0));
  CHECK(after.support() == before.support());
  CHECK(after.level(20) == std::nullopt);
  std::vector<double> levels(crn::padded(21));
  after.levels(later, levels);
  CHECK(levels[0] == before.level(0));
  CHECK(levels[gone] == crn::excluded);
  CHECK(levels[20] == crn::excluded);
}

TEST_CASE("a latent model is rebuilt from its data, and refuses data of another shape") {
  const crn::MemoryNet net = net_of(random_table(30, 20, 60, five_stars()), five_stars());
  for (const Method method : {Method::svd, Method::mf}) {
    const query::LatentSpec spec{.method = method, .dimensions = 4};
    const LatentModel model = fit(net, spec);
    CHECK(cosines(LatentModel(spec, model.data()), net, Side::users, 0) ==
          cosines(model, net, Side::users, 0));

    std::vector<query::ModelData> broken(7, model.data());
    broken[0] = {};
    broken[1].integers.pop_back();
    broken[2].floats.pop_back();
    broken[3].integers[0] = 5;
    broken[4].integers[1] = 0xFFFF'FFFF;
    broken[5].floats[1] = 0;
    broken[6].floats[9] = NAN;
    for (const query::ModelData& data : broken) {
      check_error(ErrorKind::damaged, "precompute",
                  [&] { static_cast<void>(LatentModel(spec, data)); });
    }
  }
}

TEST_CASE("the progress of a fit rises to 1") {
  const crn::MemoryNet net = net_of(random_table(150, 140, 10, five_stars()), five_stars());
  for (const Method method : {Method::svd, Method::mf}) {
    std::vector<double> shares;
    LatentModel::fit(net, {.method = method, .dimensions = 4}, crn::Workers(2),
                     [&](double done) { shares.push_back(done); });
    REQUIRE(shares.size() > 2);
    CHECK(std::ranges::is_sorted(shares));
    CHECK(shares.back() == 1);
  }
}

}  // namespace
}  // namespace cairn::test::latent
