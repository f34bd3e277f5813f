// A query's cost and a model's size follow the limits of the numbers, so these tests watch those.

#include "storage/write/free_numbers.hpp"
#include "storage/recovery/opening.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/random_ratings.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>

#include <thread>

namespace cairn::test {
namespace {

using crn::Side;

std::vector<Rating> regulars(std::size_t count = 900) {
  return RandomRatings(stars, {.users = 100, .items = 40}, 7).ratings(count);
}

crn::Totals totals_of(const std::filesystem::path& folder) {
  return storage::open_to_read({folder})->ledger.totals;
}

bool is_dense(const crn::Totals& totals) {
  return !storage::has_many_free_numbers(totals, Side::users) &&
         !storage::has_many_free_numbers(totals, Side::items);
}

/// Users who rate one item, or items that one user rates.
struct Visitors {
  [[nodiscard]] Batch come(int first, int end) const {
    Batch batch;
    for (int i = first; i < end; ++i) {
      const std::string id = "v" + std::to_string(i);
      const Time time = 86'400 * (i % 9);
      side == Side::users ? batch.rate(id, "i" + std::to_string(i % 7), 1 + (i % 5), time)
                          : batch.rate("u" + std::to_string(i % 7), id, 1 + (i % 5), time);
    }
    return batch;
  }
  /// One in 500 stays.
  [[nodiscard]] Batch go(int first, int end) const {
    Batch batch;
    for (int i = first; i < end; ++i) {
      const std::string id = "v" + std::to_string(i);
      if (i % 500 != 499) side == Side::users ? batch.forget_user(id) : batch.forget_item(id);
    }
    return batch;
  }

  Side side;
};

void check_as_fresh(const Store& store) {
  REQUIRE(store.verify().faults == std::vector<std::string>());
  TempStore fresh(stars, all_ratings(store));
  for (const char* user : {"u1", "v499"}) {
    check_same(store.recommend(user), fresh->recommend(user));
    check_same(store.neighbors(user), fresh->neighbors(user));
    check_same(store.predict(user, "i3"), fresh->predict(user, "i3"));
  }
  check_same(store.similar("i1"), fresh->similar("i1"));
  check_same(store.audience("i1"), fresh->audience("i1"));
}

TEST_CASE("visitors who all come and then all go leave no trace in the limits") {
  for (const Side side : crn::both_sides) {
    TempStore store(stars, regulars());
    const Visitors visitors{side};
    store->write(visitors.come(0, 20'000));
    std::ignore = store->recommend("u1");
    for (int first = 0; first < 20'000; first += 5000) {
      store->write(visitors.go(first, first + 5000));
      CHECK(is_dense(totals_of(store.folder.path())));
    }
    CHECK(totals_of(store.folder.path()).limit[side] <= 140);
    check_as_fresh(store.store);
    // The numbers above the limit are given out again, by a batch and by a load.
    store->write(visitors.come(30'000, 30'300));
    store->load(bulk_of(RandomRatings(stars, {5000, 2000}, 1).ratings(1500)));
    check_as_fresh(store.store);
  }
}

TEST_CASE("visitors who overlap never push the limits up") {
  for (const Side side : crn::both_sides) {
    TempStore store(stars, regulars());
    const Visitors visitors{side};
    for (int first = 0; first < 3000; first += 100) {
      store->write(visitors.come(first, first + 100));
      store->write(visitors.go(first - 200, first - 100));
      CHECK(totals_of(store.folder.path()).limit[side] < 600);
      if (first % 700 == 0) check_as_fresh(store.store);
    }
  }
}

TEST_CASE("what is hidden, tagged or modelled follows its ids to their new numbers") {
  for (const std::size_t cache_bytes : {std::size_t{1} << 29U, std::size_t{0}}) {
    const TempFolder folder;
    Store store = Store::open(folder.path(), {.scale = stars, .cache_bytes = cache_bytes});
    // These rate only each other, so the models learn nothing from them about the rest.
    Batch come;
    Batch go;
    for (int i = 0; i < 300; ++i) {
      come.rate("v" + std::to_string(i), "v" + std::to_string(i), 3);
      go.forget_user("v" + std::to_string(i));
    }
    store.write(come);
    store.write(batch_of(regulars()).hide("i2").describe("i5", "", {"sale"}));
    const ListOptions by_items{.rule = {.method = Method::item}};
    const ListOptions by_factors{.rule = {.method = Method::mf, .dimensions = 3}};
    const ListOptions on_sale{.tag = "sale", .include_rated = true};
    store.precompute(by_items.rule);
    const ModelSummary large = store.precompute(by_factors.rule);
    const auto from_items = store.recommend("u1", by_items);
    const auto from_factors = store.recommend("u1", by_factors);
    REQUIRE(ids(store.recommend("u1", on_sale)) == "i5");

    store.write(go);
    REQUIRE(totals_of(folder.path()).limit == totals_of(folder.path()).known);
    const Store reader = Store::open(folder.path(), {.mode = OpenMode::read_only});
    for (const Store* view : std::array<const Store*, 2>{&store, &reader}) {
      check_same(view->recommend("u1", by_items), from_items);
      check_same(view->recommend("u1", by_factors), from_factors);
      CHECK(view->recommend("u1", by_factors).at(0).lag == 300);
      CHECK(ids(view->recommend("u1", on_sale)) == "i5");
      CHECK(view->recommend("u1", {.only = {{"i2"}}, .include_rated = true}).empty());
    }
    CHECK(store.precompute(by_factors.rule).bytes < large.bytes / 4);
  }
}

TEST_CASE("a query that began before ids were moved goes on with its own numbers") {
  TempStore store(stars);
  const Visitors visitors{Side::users};
  store->write(visitors.come(0, 400));
  store->write(batch_of(regulars()));
  std::vector<std::string> expected;
  store->recommend_all({}, [&](auto, const auto& list) { expected.push_back(ids(list)); });
  std::vector<std::string> lists;
  store->recommend_all({}, [&](auto, const auto& list) {
    if (lists.empty()) store->write(visitors.go(0, 400));
    lists.push_back(ids(list));
  });
  CHECK(lists == expected);
}

TEST_CASE("moves that a small write leaves undone are finished with no further call") {
  TempStore store(stars);
  const Visitors visitors{Side::users};
  store->write(visitors.come(0, 400));
  store->load(bulk_of(RandomRatings(stars, {.users = 200, .items = 3000}, 2).ratings(30'000)));
  const auto before = all_ratings(store.store).size();
  store->write(visitors.go(0, 400));
  for (int wait = 0; wait < 1200 && totals_of(store.folder.path()).limit.users > 200; ++wait) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  CHECK(totals_of(store.folder.path()).limit.users == 200);
  CHECK(store->verify().ratings == before - 400);
  CHECK(store->verify().sound());
}

TEST_CASE("a store that is emptied starts again from zero") {
  TempStore store(stars);
  const Visitors visitors{Side::users};
  store->write(visitors.come(0, 400));
  store->write(visitors.go(0, 400));
  CHECK(totals_of(store.folder.path()).limit.users == 0);
  store->load(bulk_of(regulars()));
  check_as_fresh(store.store);
  CHECK(store->repair().complete());
  check_as_fresh(store.store);
}

}  // namespace
}  // namespace cairn::test
