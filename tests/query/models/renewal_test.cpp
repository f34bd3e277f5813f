#include "crn/cancellation.hpp"
#include "query/models/background.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/random_ratings.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>

#include <future>
#include <thread>

namespace cairn::test {
namespace {

using namespace std::chrono_literals;

/// Too many for a query to refit a latent model by itself.
std::vector<Rating> many_ratings() { return RandomRatings(stars, {400, 200}, 5).ratings(7000); }

Rule factors() { return {.method = Method::mf, .dimensions = 2}; }
Lag lag_of(const Store& store) { return store.predict("u1", "i1", factors()).lag; }

bool eventually(const std::function<bool()>& holds) {
  for (int wait = 0; wait < 2400; ++wait) {
    if (holds()) return true;
    std::this_thread::sleep_for(50ms);
  }
  return false;
}

TEST_CASE("after a write, a query is answered from the model it had, which then renews itself") {
  TempStore store(stars, many_ratings());
  const Estimate before = store->predict("u1", "i1", factors());
  CHECK_FALSE(before.lag);
  store->write(Batch().rate("new", "i1", 1).rate("newer", "i1", 1));
  const Estimate after = store->predict("u1", "i1", factors());
  CHECK(after.lag == 2);
  CHECK(after.value == before.value);

  REQUIRE(eventually([&] { return !lag_of(store.store); }));
  TempStore fresh(stars, all_ratings(store.store));
  check_same(store->predict("u1", "i1", factors()), fresh->predict("u1", "i1", factors()));
}

TEST_CASE("a stored model renews itself on the disk, and in a reader's memory") {
  TempStore store(stars, many_ratings());
  store->precompute(factors());
  store->rate("new", "i1", 1);
  const auto open_reader = [&] {
    return Store::open(store.folder.path(), {.mode = OpenMode::read_only});
  };
  const Store reader = open_reader();
  CHECK(lag_of(reader) == 1);
  CHECK(lag_of(store.store) == 1);
  CHECK(eventually([&] { return lag_of(reader) == 0; }));
  CHECK(eventually([&] { return lag_of(open_reader()) == 0; }));
}

TEST_CASE("a first fit that is cancelled is made in the background") {
  TempStore store(stars, many_ratings());
  // This fit takes many times the timeout, so no query can finish it.
  const Rule slow{.method = Method::mf, .dimensions = 24};
  std::size_t cancelled = 0;
  CHECK(eventually([&] {
    try {
      const CancelScope scope({.timeout = 5ms});
      std::ignore = store->predict("u1", "i1", slow);
      return true;
    } catch (const Error&) {
      ++cancelled;
      return false;
    }
  }));
  CHECK(cancelled > 0);
}

TEST_CASE("after compact, no stored model holds anything of a forgotten user") {
  TempStore store(stars);
  store->write(
      Batch().rate("ann", "A", 5).rate("ann", "B", 5).rate("bob", "A", 5).rate("cy", "B", 5));
  const ListOptions explained{.rule = {.method = Method::item, .explain = true}};
  store->precompute({.method = Method::item});
  store->precompute(factors());
  store->write(Batch().forget_user("ann"));
  REQUIRE(store->recommend("bob", explained).at(0).because.parts.at(0).id == "A");
  store->compact();

  const Store reader = Store::open(store.folder.path(), {.mode = OpenMode::read_only});
  for (const Store* view : std::array<const Store*, 2>{&store.store, &reader}) {
    const Pick pick = view->recommend("bob", explained).at(0);
    CHECK(pick.source == Source::popular);
    CHECK(pick.because.parts.empty());
    CHECK(view->predict("bob", "B", factors()).lag == 0);
  }

  // An empty store can have no model, so the last ones are dropped.
  store->write(Batch().forget_user("bob").forget_user("cy"));
  store->compact();
  store->write(Batch().rate("dee", "A", 5).rate("dee", "B", 3));
  CHECK_FALSE(store->predict("dee", "A", factors()).lag);
}

TEST_CASE("after compact, no model in memory does either") {
  TempStore store(stars, many_ratings());
  std::ignore = lag_of(store.store);
  store->write(Batch().forget_user("u2"));
  store->compact();
  TempStore fresh(stars, all_ratings(store.store));
  CHECK_FALSE(lag_of(store.store));
  check_same(store->predict("u1", "i1", factors()), fresh->predict("u1", "i1", factors()));
}

TEST_CASE("a background job is cancelled when its owner goes") {
  std::promise<void> started;
  bool cancelled = false;
  {
    query::Background background;
    background.schedule(0s, [&] {
      started.set_value();
      try {
        for (;;) crn::check_cancelled();
      } catch (const Error&) {
        cancelled = true;
      }
    });
    started.get_future().wait();
  }
  CHECK(cancelled);
}

}  // namespace
}  // namespace cairn::test
