#include "crn/kernels/finish.hpp"
#include "query/models/latent/vectors.hpp"

#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <cmath>
#include <numeric>

#include "tests/query/models/latent/tables.hpp"

namespace cairn::test::latent {
namespace {

using crn::Number;
using crn::Side;
using Folded = query::LatentModel::Folded;

constexpr query::LatentSpec mf{.method = Method::mf, .dimensions = 12};

// Two camps of users, each of which likes every other item. User 0 has only three ratings.
Table camps() {
  Table table = random_table(200, 160, 50, Scale::interval(1, 2));
  for (std::size_t user = 0; user < table.size(); ++user) {
    for (std::size_t item = 0; item < table[user].size(); ++item) {
      if (table[user][item] != 0 && user % 2 == item % 2) table[user][item] += 3;
    }
  }
  std::ranges::fill(table[0], 0);
  table[0][0] = table[0][4] = 5;
  table[0][3] = 1;
  return table;
}

// Minimises the documented loss one unknown at a time. The last unknown is the bias.
std::vector<double> descend(const query::ModelData& data, const crn::TargetCase& target) {
  const auto partners = query::latent::vectors_of(data, opposite(target.side));
  const auto units = query::latent::units_of(data);
  const std::size_t d = partners.dimensions;
  const crn::ArcList& arcs = target.arcs;
  const auto coefficient = [&](std::size_t i, std::size_t k) -> double {
    return k == d ? 1 : partners[arcs.numbers[i]][k];
  };
  std::vector<double> unknowns(d + 1);
  for (std::size_t step = 0; step < 60 * (d + 1); ++step) {
    const std::size_t k = step % (d + 1);
    unknowns[k] = 0;
    double pull = 0;
    double weight = k == d ? 3 : 8 + (0.03 * static_cast<double>(arcs.size()));
    for (std::size_t i = 0; i < arcs.size(); ++i) {
      double error =
          ((arcs.levels[i] - units.mean) / units.deviation) - partners.offset(arcs.numbers[i]);
      for (std::size_t j = 0; j <= d; ++j) error -= unknowns[j] * coefficient(i, j);
      pull += error * coefficient(i, k);
      weight += coefficient(i, k) * coefficient(i, k);
    }
    unknowns[k] = pull / weight;
  }
  return unknowns;
}

void check_fold(const query::LatentModel& model, const crn::Net& net, Side side, Number number) {
  const crn::TargetCase target = target_of(net, side, number);
  const std::vector<double> unknowns = descend(model.data(), target);
  const auto partners = query::latent::vectors_of(model.data(), opposite(side));
  const auto units = query::latent::units_of(model.data());
  const Folded folded(model, net, target);
  CHECK(folded.support() == target.arcs.size());
  std::vector<double> levels(crn::padded(net.limit(opposite(side))));
  folded.levels(net, levels);
  for (Number partner = 0; partner < levels.size(); ++partner) {
    REQUIRE(levels[partner] == folded.level(partner).value_or(crn::excluded));
    if (!partners.has(partner)) continue;
    const double standard =
        std::inner_product(unknowns.begin(), unknowns.end() - 1, partners[partner],
                           unknowns.back() + partners.offset(partner));
    REQUIRE(levels[partner] == doctest::Approx(units.level(standard)).epsilon(1e-8));
  }
}

TEST_CASE("mf") {
  const Table table = camps();
  const crn::MemoryNet net = net_of(table, Scale::interval(1, 5));
  const query::LatentModel model = fit(net, mf);

  SUBCASE("recovers the gaps of a matrix of low rank") {
    for (Number user = 2; user < 20; ++user) {
      const Folded folded(model, net, target_of(net, Side::users, user));
      for (Number item = 3; item < table[user].size(); ++item) {
        if (table[user][item] != 0) continue;
        REQUIRE(std::abs(*folded.level(item) - (user % 2 == item % 2 ? 4.5 : 1.5)) < 0.75);
      }
    }
    const std::vector<double> found = cosines(model, net, Side::users, 4);
    CHECK(found[6] > 0.9);
    CHECK(found[7] < -0.9);
  }

  SUBCASE("folds in a target at the minimum of the loss, on every instruction set") {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      for (const Side side : crn::both_sides) {
        for (const Number number : {0U, 1U, 5U}) check_fold(model, net, side, number);
      }
    }
    hwy::SetSupportedTargetsForTest(0);
  }

  SUBCASE("stores what folding in gives, for short profiles and long") {
    const auto users = query::latent::vectors_of(model.data(), Side::users);
    for (const Number user : {0U, 5U}) {
      const std::vector<double> expected = descend(model.data(), target_of(net, Side::users, user));
      for (std::size_t k = 0; k < expected.size(); ++k)
        CHECK(std::abs(users[user][k] - expected[k]) < 1e-6);
    }
  }

  SUBCASE("contributions are all that a target's ratings add") {
    for (const Side side : crn::both_sides) {
      crn::TargetCase target = target_of(net, side, 5);
      const Folded folded(model, net, target);
      std::vector<query::Contribution> parts;
      folded.contributions(9, parts);
      REQUIRE(parts.size() == target.arcs.size());
      CHECK(parts[3].side == opposite(side));
      CHECK(parts[3].number == target.arcs.numbers[3]);
      crn::TargetCase nobody;
      nobody.side = side;
      double sum = *Folded(model, net, nobody).level(9);
      for (const query::Contribution& part : parts) sum += part.amount;
      CHECK(sum == doctest::Approx(*folded.level(9)).epsilon(1e-10));

      // Changing one rating moves the estimate by the change in its own contribution.
      target.arcs.levels[3] = 3;
      const Folded changed(model, net, target);
      std::vector<query::Contribution> after;
      changed.contributions(9, after);
      CHECK(after[3].amount - parts[3].amount ==
            doctest::Approx(*changed.level(9) - *folded.level(9)).epsilon(1e-10));
    }
  }

  SUBCASE("does not depend on the scale's units") {
    CHECK(fit(net_of(table, Scale::interval(-100, 100, 50)), mf).data().floats ==
          model.data().floats);
  }
}

TEST_CASE("mf estimates the only level there is") {
  for (const Table& table :
       {Table{{1}}, Table{{1, 1, 0, 1}}, random_table(20, 9, 50, Scale::unary())}) {
    const crn::MemoryNet net = net_of(table, Scale::unary());
    const query::LatentModel model = fit(net, mf);
    CHECK(Folded(model, net, target_of(net, Side::users, 0)).level(0) == 1);
    CHECK(cosines(model, net, Side::users, 0)[0] == 0);
  }
}

}  // namespace
}  // namespace cairn::test::latent
