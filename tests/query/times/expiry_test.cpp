// A count's events, returns, expiry and the retention period.

#include <doctest/doctest.h>

#include <atomic>
#include <ctime>
#include <thread>

#include "tests/query/times/plain_times.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

using Ratings = std::vector<Rating>;

TEST_CASE("a return takes back the latest events up to its own time") {
  TempStore temp(Scale::counts());
  temp->write(Batch().add("a", "x", 2, 10).add("a", "x", 3, 20).add("a", "x", 4, 40));
  CHECK(temp->write(Batch().add("a", "x", -4, 30)) == 1);
  CHECK(all_ratings(temp.store) == Ratings{{"a", "x", 5, 40}});
  CHECK(temp->write(Batch().add("a", "x", -1, 5).add("b", "x", -1).add("a", "y", -1)) == 0);
  temp->add("a", "x", -4);
  CHECK(all_ratings(temp.store) == Ratings{{"a", "x", 1, 10}});
  temp->add("a", "x", -9);
  CHECK_FALSE(temp->has_user("a"));
  CHECK(temp->verify().faults.empty());
}

TEST_CASE("a bulk load's returns find their sales in any order, and leave no id without a rating") {
  TempStore temp(Scale::counts(), Ratings{{"old", "gone", 2, 10}, {"kept", "x", 1, 10}});
  Bulk bulk = Bulk::of_events();
  bulk.add("new", "y", -4, 30);
  bulk.add("new", "y", 4, 20);
  bulk.add("old", "gone", -2, 30);
  bulk.add("kept", "z", -1, 30);
  const LoadSummary summary = temp->load(std::move(bulk));
  CHECK(summary.rows == summary.added + summary.replaced + summary.outdated);
  CHECK(all_ratings(temp.store) == Ratings{{"kept", "x", 1, 10}});
  CHECK(temp->stats().users == 1);
  CHECK(temp->stats().items == 1);
  CHECK(temp->verify().faults.empty());
}

TEST_CASE("a count's events outlast compaction, backup, repair and a rescale to the same scale") {
  TempStore temp(Scale::counts());
  temp->write(Batch().add("a", "x", 2, 10).add("a", "x", 3, 20).add_row({"a", "x", 7}));
  temp->compact();
  CHECK(temp->repair().complete());
  temp->rescale(Scale::counts());
  const TempFolder copy;
  temp->backup(copy.path());
  Store store = Store::open(copy.path());
  CHECK(store.expire(20) == 1);
  CHECK(all_ratings(store) == Ratings{{"a", "x", 10, 20}});
  CHECK(store.expire(latest_time) == 1);
  CHECK(all_ratings(store) == Ratings{{"a", "x", 7}});
}

TEST_CASE("a count of very many events keeps them by the day") {
  TempStore temp(Scale::counts());
  Batch batch;
  for (Time hour = 0; hour < 24 * 30; ++hour) batch.add("a", "x", 1, some_day + (hour * 3600));
  temp->write(batch);
  temp->expire(some_day + (10 * day));
  CHECK(temp->ratings_by("a").at(0).value == 24 * 20);
}

TEST_CASE("expiry of more than one batch goes on beside queries") {
  Ratings ratings;
  ratings.reserve(12'000);
  for (int i = 0; i < 12'000; ++i) {
    ratings.push_back(
        {std::to_string(i / 20), std::to_string(i % 97), 1, some_day + (i % 10 * day)});
  }
  TempStore temp(Scale::unary(), ratings);
  std::atomic<bool> is_done = false;
  std::jthread reader([&] {
    while (!is_done) CHECK(temp->next("3").size() == 10);
  });
  CHECK(temp->expire(some_day + (8 * day)) == 9600);
  is_done = true;
  CHECK(temp->stats().ratings == 2400);
  CHECK(temp->verify().faults.empty());
}

TEST_CASE("a retention period is saved, and the store applies it by itself") {
  const TempFolder folder;
  const Time now = std::time(nullptr);
  {
    Store store = Store::open(folder.path(), {.scale = Scale::unary()});
    store.write(Batch()
                    .put({"a", "old", 1, now - (32 * day)})
                    .put({"a", "new", 1, now - (30 * day) + 600})
                    .put({"a", "undated"}));
    CHECK(store.set_retention(30) == 1);
    store.save_settings({});
    check_error(ErrorKind::invalid_input, "retention period", [&] { store.set_retention(0); });
  }
  Store::open(folder.path()).rate("a", "late", 1, now - (40 * day));
  {
    Store reader = Store::open(folder.path(), {.mode = OpenMode::read_only});
    CHECK(reader.retention() == 30);
    CHECK(reader.stats().ratings == 2);
    check_error(ErrorKind::read_only, "read-only", [&] { reader.expire(0); });
  }
  Store::open(folder.path()).set_retention({});
  Store::open(folder.path()).rate("a", "late", 1, now - (40 * day));
  CHECK(Store::open(folder.path()).has_item("late"));
}

}  // namespace
}  // namespace cairn::test
