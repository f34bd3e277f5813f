#include "crn/cancellation.hpp"
#include "crn/workers.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/random_ratings.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>

#include <atomic>
#include <cmath>
#include <latch>

namespace cairn::test {
namespace {

using namespace std::chrono_literals;

TempStore crowd() {
  const Scale scale = Scale::interval(1, 5);
  return TempStore(scale, RandomRatings(scale, {300, 60}, 1).ratings(3000));
}

TEST_CASE("every query and long job stops at a timeout, and writes do not") {
  TempStore store = crowd();
  const std::vector<Pair> pairs{{"u1", "i1"}};
  const std::vector<std::function<void()>> calls{
      [&] { std::ignore = store->recommend("u1"); },
      [&] { std::ignore = store->neighbors("u1"); },
      [&] { std::ignore = store->similar("i1"); },
      [&] { std::ignore = store->audience("i1"); },
      [&] { std::ignore = store->trace("u1"); },
      [&] { std::ignore = store->predict("u1", "i1"); },
      [&] { std::ignore = store->predict(pairs); },
      [&] { store->recommend_all({}, [](auto, const auto&) {}); },
      [&] { store->all_ratings([](auto, const auto&) {}); },
      [&] { store->precompute({.method = Method::item}); },
      [&] { store->precompute({.method = Method::mf, .dimensions = 2}); },
      [&] { std::ignore = store->evaluate(); },
      [&] { store->tune(); }};
  const auto before = store->recommend("u1");
  {
    const CancelScope scope({.timeout = 0s});
    for (const auto& call : calls) check_error(ErrorKind::cancelled, "timeout", call);
  }
  check_same(store->recommend("u1"), before);

  const CancelScope scope({.timeout = 0s});
  store->rate("new", "i1", 3);
  store->load(bulk_of(std::vector<Rating>{{"u1", "loaded", 2}}));
  store->write(Batch().forget_item("i2"));
  store->compact();
  CHECK(store->has_user("new"));
  CHECK(store->has_item("loaded"));
  CHECK(store->verify().sound());
}

TEST_CASE("a job that is cancelled midway stops there and stores nothing") {
  TempStore store = crowd();
  std::stop_source source;
  std::size_t reports = 0;
  {
    const CancelScope scope({.stop = source.get_token()});
    const CancelScope inner({.timeout = 1h});
    check_error(ErrorKind::cancelled, "cancelled", [&] {
      store->precompute({.method = Method::mf, .dimensions = 2}, [&](double) {
        if (++reports == 2) source.request_stop();
      });
    });
  }
  CHECK(reports == 2);
  CHECK_FALSE(store->predict("u1", "i1", {.method = Method::mf, .dimensions = 2}).lag);
}

TEST_CASE("the threads that share a query are under its scope, and only meanwhile") {
  const crn::Workers workers(2);
  const auto threads_cancelled = [&] {
    std::latch both(2);
    std::atomic<int> cancelled = 0;
    workers.for_each(2, [&](std::size_t) {
      both.arrive_and_wait();
      try {
        crn::check_cancelled();
      } catch (const Error&) {
        ++cancelled;
      }
    });
    return cancelled.load();
  };
  {
    const CancelScope scope({.timeout = 0s});
    CHECK(threads_cancelled() == 2);
  }
  CHECK(threads_cancelled() == 0);
}

TEST_CASE("a timeout that is negative or not a number is refused") {
  for (const double seconds : {-1.0, std::nan("")}) {
    check_error(ErrorKind::invalid_input, "timeout",
                [&] { CancelScope({.timeout = std::chrono::duration<double>(seconds)}); });
  }
}

}  // namespace
}  // namespace cairn::test
