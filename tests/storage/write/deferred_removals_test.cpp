// A forget or a merge goes through table files if it has more raters than the cache budget allows
// in memory. Small budgets bring that about on small stores.

#include "tests/support/checks.hpp"
#include "tests/support/random_ratings.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>

namespace cairn::test {
namespace {

constexpr std::size_t budget_per_rater = 8192;

Batch mixed_batch(RandomRatings& random, bool counts) {
  Batch batch;
  for (int change = 0; change < 14; ++change) {
    const Rating rating = random.rating();
    switch (random.below(8)) {
      case 0:
        batch.forget_item(rating.item);
        break;
      case 1:
      case 2:
        batch.merge_item(rating.item, random.item());
        break;
      case 3:
        batch.forget_user(rating.user);
        break;
      case 4:
        batch.merge_user(rating.user, random.user());
        break;
      case 5:
        batch.unrate(rating.user, rating.item);
        break;
      default:
        counts ? batch.add(rating.user, rating.item, 2, random.time()) : batch.put(rating);
    }
  }
  return batch;
}

TEST_CASE("deferred removals end as those made in memory do, among any other changes") {
  for (const Scale& scale : {Scale::interval(1, 5), Scale::counts()}) {
    for (const std::size_t most_raters : {0U, 20U}) {
      RandomRatings random(Scale::interval(1, 5), {.users = 40, .items = 12}, most_raters);
      TempStore expected(scale);
      const TempFolder folder;
      Store store = Store::open(folder.path(),
                                {.scale = scale, .cache_bytes = most_raters * budget_per_rater});
      for (int round = 0; round < 12; ++round) {
        for (const Batch& batch : {batch_of(random.ratings(round % 3 == 0 ? 120 : 5)),
                                   mixed_batch(random, scale.kind() == Scale::Kind::counts)}) {
          CHECK(store.write(batch) == expected->write(batch));
        }
        REQUIRE(all_ratings(store) == all_ratings(expected.store));
        REQUIRE(store.verify().faults == std::vector<std::string>());
        check_same(store.recommend("u1"), expected->recommend("u1"));
      }
    }
  }
}

TEST_CASE("an item with more raters than a round holds is forgotten in one step") {
  constexpr std::size_t users = 70'000;
  const TempFolder folder;
  Store store = Store::open(folder.path(), {.scale = Scale::interval(1, 5)});
  Bulk ratings;
  for (std::size_t user = 0; user < users; ++user) {
    ratings.add(std::to_string(user), "hit", 4);
    if (user % 1000 == 0) ratings.add(std::to_string(user), "niche", 2);
  }
  store.load(std::move(ratings));
  Store reader = Store::open(folder.path(), {.mode = OpenMode::read_only});

  CHECK(store.write(Batch().forget_item("hit").rate("69999", "hit", 1).set_position("log", {7})) ==
        2);
  CHECK(reader.stats().ratings == users + 70);
  reader.refresh();
  for (const Store* view : {&store, &reader}) {
    CHECK(view->stats().users == 71);
    CHECK(view->ratings_of("hit").size() == 1);
    CHECK(view->position("log") == Position{7});
  }
  CHECK(store.verify().faults.empty());
}

TEST_CASE("a deferred merge that overflows one count changes nothing") {
  const TempFolder folder;
  Store store = Store::open(folder.path(), {.scale = Scale::counts(), .cache_bytes = 0});
  store.write(Batch().add("ann", "a", 1).add("bob", "a", 0x1p53).add("bob", "b", 0x1p53));
  const auto before = all_ratings(store);
  check_error(ErrorKind::invalid_input, "", [&] { store.write(Batch().merge_item("a", "b")); });
  CHECK(all_ratings(store) == before);
  CHECK(store.verify().faults.empty());
}

}  // namespace
}  // namespace cairn::test
