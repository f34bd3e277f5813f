#include "crn/memory_net.hpp"
#include "crn/search.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>

#include <random>

namespace cairn::test {
namespace {

using crn::Number;
using crn::Side;

/// More than a page of items, of which the first is rated by most users and the last by none.
crn::MemoryNet random_net(const Scale& scale) {
  constexpr Number users = 300;
  constexpr Number items = 1100;
  std::mt19937 random(1);
  crn::PerSide<std::vector<std::string>> ids;
  for (Number item = 0; item < items; ++item) ids.items.push_back(std::to_string(item));
  std::vector<crn::ArcList> cases(users);
  for (crn::ArcList& arcs : cases) {
    ids.users.push_back(std::to_string(ids.users.size()));
    for (Number item = 0; item + 1 < items; ++item) {
      if (random() % 100 >= (item == 0 ? 80 : 2)) continue;
      arcs.push_back(
          item, static_cast<crn::Level>(1 + (random() % static_cast<unsigned>(scale.levels()))));
    }
  }
  return {scale, std::move(ids), cases, {}};
}

TEST_CASE("a full scan finds the similarities that the usual search does") {
  using enum Similarity;
  for (const Scale& scale : {Scale::interval(1, 5), Scale::interval(0, 100)}) {
    const crn::MemoryNet net = random_net(scale);
    for (const Side side : crn::both_sides) {
      crn::TargetCase target;
      target.load(net, side, 0);
      for (const crn::Measure& measure :
           std::vector<crn::Measure>{{agreement},
                                     {agreement, {.shrink = 3}},
                                     {pearson, {.shrink = 5, .amplify = 2}},
                                     {pearson_pairwise},
                                     {cosine, {}, true},
                                     {cosine_full, {}, false, true},
                                     {jaccard},
                                     {msd},
                                     {adjusted_cosine},
                                     {residual}}) {
        if (side == Side::users && measure.similarity >= adjusted_cosine) continue;
        CAPTURE(static_cast<int>(measure.similarity));
        crn::Search usual;
        crn::Search scanned;
        usual.run(net, target, measure);
        scanned.scan(net, target, measure);
        // The usual search rounds the terms of agreement, and the weights of idf.
        const double tolerance = measure.similarity == agreement || measure.idf ? 1e-3 : 1e-8;
        for (Number other = 0; other < net.limit(side); ++other) {
          REQUIRE(scanned.common(other) == usual.common(other));
          const double expected = usual.similarity(other);
          if (scanned.similarity(other) == expected) continue;
          REQUIRE(scanned.similarity(other) == doctest::Approx(expected).epsilon(tolerance));
        }
      }
    }
  }
}

TEST_CASE("queries about an item that everyone rated do not load its raters") {
  constexpr int users = 100'001;
  TempStore store(Scale::interval(1, 5));
  Bulk ratings;
  for (int user = 0; user < users; ++user) {
    ratings.add(std::to_string(user), user == 0 ? "other" : "hit", 4);
    if (user % 10 == 0) ratings.add(std::to_string(user), "sequel", 5);
  }
  store->load(std::move(ratings));

  const auto alike = store->similar("hit", {.rule = {.name_users = true}});
  CHECK(ids(alike) == "sequel");
  CHECK(alike.at(0).common == 10'000);
  CHECK(store->audience("hit").at(0).user == "0");
  // The node of one user takes over 200 bytes. Tallies and ids take about 40 for each.
  CHECK(store->stats().cache_bytes < 60 * users);
}

}  // namespace
}  // namespace cairn::test
