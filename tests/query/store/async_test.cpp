#include <cairn/async.hpp>

#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>
#include <boost/asio/bind_executor.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/use_future.hpp>

#include <future>
#include <thread>

namespace cairn::test {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;

TEST_CASE("callbacks run in order on their executor, and a bad batch fails alone") {
  TempStore store(stars);
  asio::io_context context;
  std::string outcomes;
  for (const double value : {1, 9, 3}) {
    const std::string user = std::to_string(value);
    auto handler = [&, move_only = std::make_unique<int>()](const std::exception_ptr& fault,
                                                            std::size_t effective) {
      CHECK(context.get_executor().running_in_this_thread());
      outcomes += fault ? "!" : std::to_string(effective);
    };
    async_write(store.store, Batch().rate(user, "Up", 5).rate(user, "Heat", value),
                asio::bind_executor(context, std::move(handler)));
  }
  context.run();
  CHECK(outcomes == "2!2");
  CHECK(store->stats().ratings == 4);
}

asio::awaitable<void> change_of_heart(Store* store) {
  co_await async_rate(*store, "ann", "Up", 5, 70, asio::use_awaitable);
  CHECK(store->ratings_by("ann").at(0).time == 70);
  const bool first = co_await async_unrate(*store, "ann", "Up", asio::use_awaitable);
  const bool second = co_await async_unrate(*store, "ann", "Up", asio::use_awaitable);
  CHECK((first && !second));
  co_await async_rate(*store, "ann", "Up", 9, asio::use_awaitable);
}

TEST_CASE("a coroutine sees each write, and a fault as an exception") {
  TempStore store(stars);
  asio::io_context context;
  auto done = asio::co_spawn(context, change_of_heart(&store.store), asio::use_future);
  context.run();
  check_error(ErrorKind::invalid_input, "off the scale", [&] { done.get(); });
}

TEST_CASE("many threads write through futures") {
  TempStore store(stars);
  std::vector<std::jthread> threads(6);
  for (std::size_t user = 0; user < threads.size(); ++user) {
    threads[user] = std::jthread([&, user] {
      std::vector<std::future<void>> writes(200);
      for (std::size_t item = 0; item < writes.size(); ++item) {
        writes[item] = async_rate(store.store, std::to_string(user), std::to_string(item), 3,
                                  asio::use_future);
      }
      for (auto& write : writes) write.get();
    });
  }
  threads.clear();
  CHECK(store->stats().ratings == 1200);

  Store reader = Store::open(store.folder.path(), {.mode = OpenMode::read_only});
  auto refused = async_unrate(reader, "0", "0", asio::use_future);
  check_error(ErrorKind::read_only, "", [&] { refused.get(); });
}

TEST_CASE("a full queue holds a writer back until there is room") {
  const TempFolder folder;
  std::promise<void> entered;
  std::promise<void> release;
  Store store = Store::open(folder.path(), {.scale = stars, .queue_changes = 1});
  store.submit(Batch().rate("a", "Up"), [&](const std::exception_ptr&, std::size_t) {
    entered.set_value();
    release.get_future().wait();
  });
  entered.get_future().wait();
  auto queued = async_rate(store, "b", "Up", 1, asio::use_future);
  auto starting = std::async(std::launch::async,
                             [&] { return async_rate(store, "c", "Up", 1, asio::use_future); });
  CHECK(starting.wait_for(100ms) == std::future_status::timeout);
  release.set_value();
  queued.get();
  starting.get().get();
  CHECK(store.stats().ratings == 3);
}

}  // namespace
}  // namespace cairn::test
