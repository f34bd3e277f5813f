#include <cairn/cairn.hpp>

#include "tests/query/lists/shop.hpp"
#include "tests/support/checks.hpp"

#include <doctest/doctest.h>

#include <algorithm>

namespace cairn::test {
namespace {

struct WithNewProducts : KindsOfProduct {
  WithNewProducts() {
    store.write(Batch()
                    .update({"new-bag", "SHINY BAGS", {}, {{"brand", "Acme"}}})
                    .update({"new-mug", {}, Texts{"mug"}, {{"brand", "Bolt"}}})
                    .describe("new-lamp", "Shiny lamp")
                    .describe("odd", "Unlike anything"));
  }

  const Texts fresh = {"new-bag", "new-mug", "new-lamp", "odd"};
};

double total_of(const Explanation& because) {
  double total = because.remainder;
  for (const Explanation::Part& part : because.parts) total += part.amount;
  return total;
}

TEST_CASE_FIXTURE(WithNewProducts, "an item with no ratings has similar items and an audience") {
  const auto similar = store.similar("new-bag", {.count = 8});
  CHECK(count_of("bag", ids(similar)) == 8);
  CHECK(similar[0].source == Source::content);
  CHECK(count_of("mug", ids(store.similar("new-mug", {.filters = {"brand=Acme"}}))) == 4);
  CHECK(store.similar("odd").empty());
  CHECK(store.similar("new-bag", {.rule = {.similarity = Similarity::jaccard}}).empty());

  for (const Prospect& prospect : store.audience("new-mug", {.rule = {.explain = true}})) {
    CHECK(std::stoi(prospect.user.substr(1)) % 3 == 1);
    CHECK(prospect.source == Source::content);
    CHECK(prospect.because.parts.at(0).id.starts_with("mug"));
    CHECK(total_of(prospect.because) == doctest::Approx(prospect.score));
  }
}

TEST_CASE_FIXTURE(WithNewProducts, "the ratings take over as they arrive") {
  // Those who buy this bag turn out to be the lamp buyers.
  std::vector<std::size_t> bags;
  for (int buyer = 0; buyer < 5; ++buyer) {
    store.rate("c" + std::to_string(2 + (3 * buyer)), "new-bag");
    bags.push_back(count_of("bag", ids(store.similar("new-bag", {.count = 5}))));
  }
  CHECK(bags.front() == 5);
  CHECK(bags.back() <= 1);
  const std::string described = ids(store.similar("new-bag"));
  store.write(Batch().describe("new-bag", ""));
  CHECK(ids(store.similar("new-bag")) == described);
}

TEST_CASE_FIXTURE(WithNewProducts, "new items are ranked by the asker's taste") {
  const Profile mugs = {{"mug0"}, {"mug1"}, {"mug2"}};
  const Profile lamps = {{"lamp0"}, {"lamp1"}, {"lamp2"}};
  CHECK(ids(store.recommend(mugs, {.only = fresh})).starts_with("new-mug"));
  const Pick best = store.recommend(lamps, {.rule = {.explain = true}, .only = fresh}).at(0);
  CHECK((best.item == "new-lamp" && best.source == Source::content));
  CHECK(best.because.parts.at(0).id.starts_with("lamp"));
  CHECK(total_of(best.because) == doctest::Approx(best.score));
  CHECK(ids(store.recommend(lamps, {.only = fresh, .boosts = {"brand=Bolt:99"}}))
            .starts_with("new-mug"));

  const auto all = store.recommend(mugs, {.count = 99});
  CHECK(all.size() == 24);
  CHECK(all[21].item == "new-mug");
  CHECK(std::ranges::is_sorted(all, std::greater(), &Pick::score));
}

TEST_CASE_FIXTURE(WithNewProducts, "reserved places go to new items that pass the filters") {
  const Profile bags = {{"bag0"}, {"bag1"}, {"bag2"}};
  const auto list = store.recommend(bags, {.count = 6, .new_items = 2});
  CHECK(list[2].item == "new-bag");
  CHECK(list[5].source == Source::content);
  CHECK(count_of("new", ids(list)) == 2);
  CHECK(store.similar("lamp0", {.count = 3, .new_items = 1})[2].id == "new-lamp");

  const auto reserved = [&](ListOptions options) {
    options.count = 1;
    options.new_items = 1;
    return ids(store.recommend(bags, options));
  };
  CHECK(reserved({.filters = {"brand=Bolt"}}) == "new-mug");
  CHECK(reserved({.exclude = {"new-lamp"}, .filters = {"brand!=Acme"}}) == "new-mug");
  store.rate("c0", "new-bag");
  CHECK(reserved({}) == "new-bag");
  store.write(Batch().hide("new-bag").hide("new-mug").hide("new-lamp"));
  CHECK(reserved({}).starts_with("bag"));
}

}  // namespace
}  // namespace cairn::test
