#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <map>

#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

TempStore five_users() {
  return TempStore(Scale::interval(1, 7),
                   table({"1", "2", "3", "4", "5", "6"}, {{"1", {7, 6, 7, 4, 5, 4}},
                                                          {"2", {6, 7, gap, 4, 3, 4}},
                                                          {"3", {gap, 3, 3, 1, 1, gap}},
                                                          {"4", {1, 2, 2, 3, 3, 4}},
                                                          {"5", {1, gap, 1, 2, 3, 3}}}));
}

TempStore three_cases() {
  return TempStore(Scale::interval(1, 4),
                   table({"A", "B", "C", "D"},
                         {{"M", {1, 3, 3, 4}}, {"N", {2, 4, 2, 1}}, {"P", {1, gap, 3, 1}}}));
}

double to_four_places(double value) { return std::round(value * 1e4) / 1e4; }

ListOptions everyone_by(Similarity similarity) {
  return {.rule = {.similarity = similarity, .negative = true}};
}

using Terms = std::array<double, 5>;
Terms listed(const Trace::Terms& terms) { return {terms.xy, terms.x, terms.y, terms.xx, terms.yy}; }

TEST_CASE("user 3's similarities are the worked ones") {
  auto store = five_users();
  const std::map<Similarity, std::map<std::string, double>> worked{
      {Similarity::pearson, {{"1", 0.8944}, {"2", 0.9385}, {"4", -1}, {"5", -0.8165}}},
      {Similarity::pearson_pairwise, {{"1", 0.8944}, {"2", 0.9707}, {"4", -1}, {"5", -0.8660}}},
      {Similarity::cosine, {{"1", 0.9562}, {"2", 0.9814}, {"4", 0.7894}, {"5", 0.6447}}},
      {Similarity::cosine_full, {{"1", 0.7766}, {"2", 0.5578}, {"4", 0.6138}, {"5", 0.3651}}}};
  for (const auto& [similarity, expected] : worked) {
    const auto neighbors = store->neighbors("3", everyone_by(similarity));
    CHECK(neighbors.size() == expected.size());
    for (const Neighbor& neighbor : neighbors) {
      CHECK(to_four_places(neighbor.similarity) == expected.at(neighbor.id));
    }
  }
}

TEST_CASE("dissimilar users are no neighbours unless asked for") {
  auto store = five_users();
  CHECK(ids(store->neighbors("3", {.rule = {.preset = Preset::textbook}})) == "2 1");
  CHECK(ids(store->neighbors("3", everyone_by(Similarity::pearson))) == "2 1 5 4");
}

TEST_CASE("user 3's estimates are the worked ones") {
  auto store = five_users();
  Rule rule{.preset = Preset::textbook, .k = 2};
  const auto estimate = [&](const char* item) {
    return to_four_places(store->predict("3", item, rule).value);
  };

  SUBCASE("centred on the mean") {
    CHECK(estimate("1") == 3.3464);
    CHECK(estimate("6") == 0.8584);
    CHECK(store->predict("3", "1", rule).neighbors == 2);
    CHECK(ids(store->recommend("3", {.rule = rule})) == "1 6");
  }
  SUBCASE("not centred") {
    rule.center = Center::none;
    CHECK(estimate("1") == 6.4880);
    CHECK(estimate("6") == 4);
  }
  SUBCASE("as z-scores") {
    rule.center = Center::zscore;
    CHECK(estimate("1") == 3.0450);
    CHECK(estimate("6") == 1.0990);
  }
  SUBCASE("item-based") {
    rule.method = Method::item;
    CHECK(estimate("1") == 3);
    CHECK(estimate("6") == 1);
    CHECK(ids(store->recommend("3", {.rule = rule})) == "1 6");
  }
  SUBCASE("by vote") {
    rule.vote = true;
    CHECK(estimate("1") == 6);
    CHECK(estimate("6") == 4);
  }
  SUBCASE("clipped") {
    rule.clip = true;
    CHECK(estimate("6") == 1);
  }
}

TEST_CASE("the adjusted cosines of items 1 and 6 are the worked ones") {
  auto store = five_users();
  const auto nearest = [&](const char* item) {
    std::map<std::string, double> found;
    for (const Neighbor& peer : store->similar(item, {.rule = {.preset = Preset::textbook}})) {
      found[peer.id] = to_four_places(peer.similarity);
    }
    return found;
  };
  CHECK(nearest("1") == std::map<std::string, double>{{"2", 0.7351}, {"3", 0.9117}});
  CHECK(nearest("6") == std::map<std::string, double>{{"4", 0.8290}, {"5", 0.7303}});
}

TEST_CASE("the trace shows the worked net") {
  auto store = three_cases();
  const Profile target{{"A", 2}, {"B", 4}, {"C", 3}, {"D", 1}};
  const Trace trace = store->trace(target, everyone_by(Similarity::pearson_pairwise));

  struct Entity {
    std::string item;
    Terms terms;
    std::uint32_t cases;
    bool initial;
  };
  const std::vector<Entity> entities{
      {"A", {2, 2, 1, 4, 1}, 2, false},   {"A", {4, 2, 2, 4, 4}, 1, true},
      {"B", {12, 4, 3, 16, 9}, 1, false}, {"B", {16, 4, 4, 16, 16}, 1, true},
      {"C", {6, 3, 2, 9, 4}, 1, false},   {"C", {9, 3, 3, 9, 9}, 2, true},
      {"D", {1, 1, 1, 1, 1}, 2, true},    {"D", {4, 1, 4, 1, 16}, 1, false}};
  CHECK(store->stats().entities == entities.size());
  REQUIRE(trace.entities.size() == entities.size());
  for (std::size_t i = 0; i < entities.size(); ++i) {
    CAPTURE(i);
    CHECK(trace.entities[i].item == entities[i].item);
    CHECK(listed(trace.entities[i].terms) == entities[i].terms);
    CHECK(trace.entities[i].cases == entities[i].cases);
    CHECK(trace.entities[i].initial == entities[i].initial);
  }

  struct Case {
    std::string id;
    double similarity;
    Terms sums;
    std::vector<std::size_t> entities;
  };
  const std::vector<Case> cases{{"N", 0.9234, {27, 10, 9, 30, 25}, {1, 3, 4, 6}},
                                {"P", 0.8660, {12, 6, 5, 14, 11}, {0, 5, 6}},
                                {"M", -0.1026, {27, 10, 11, 30, 35}, {0, 2, 5, 7}}};
  REQUIRE(trace.cases.size() == cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    CAPTURE(i);
    CHECK(trace.cases[i].neighbor.id == cases[i].id);
    CHECK(to_four_places(trace.cases[i].neighbor.similarity) == cases[i].similarity);
    CHECK(trace.cases[i].neighbor.common == cases[i].entities.size());
    CHECK(listed(trace.cases[i].sums) == cases[i].sums);
    CHECK(trace.cases[i].entities == cases[i].entities);
  }
}

TEST_CASE("an entity that the net lacks is made on the fly and not stored") {
  auto store = three_cases();
  const Trace trace = store->trace(Profile{{"A", 4}});
  REQUIRE(trace.entities.size() == 3);
  CHECK(listed(trace.entities.back().terms) == Terms{16, 4, 4, 16, 16});
  CHECK(trace.entities.back().initial);
  CHECK(trace.entities.back().cases == 0);
  CHECK(store->stats().entities == 8);
}

}  // namespace
}  // namespace cairn::test
