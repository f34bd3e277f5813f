// Fails each allocation in turn, and lowers the real limit on the address space.

#include "tests/storage/fault_sweep.hpp"
#include "tests/storage/trials.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <new>

// A sanitizer has its own operator new, and needs all the address space that it has mapped.
#ifndef CAIRN_SANITIZED

namespace {

// How many more of this thread's allocations succeed before one fails. Negative for no limit.
thread_local std::int64_t allocations_left = -1;

}  // namespace

// As the standard says, a failed attempt calls the new-handler, and then there is another attempt.
void* operator new(std::size_t bytes) {
  for (;;) {
    const bool fails = allocations_left == 0;
    if (allocations_left >= 0) --allocations_left;
    // NOLINTNEXTLINE(*-no-malloc)
    if (void* const memory = fails ? nullptr : std::malloc(std::max<std::size_t>(bytes, 1))) {
      return memory;
    }
    const std::new_handler handler = std::get_new_handler();
    if (handler == nullptr) throw std::bad_alloc();
    handler();
  }
}
// NOLINTBEGIN(*-no-malloc)
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}
// NOLINTEND(*-no-malloc)

namespace cairn::test {
namespace {

TEST_CASE("a failed allocation anywhere in a write leaves what the caller was told") {
  sweep_writes(
      {.start = [](FaultyDisk&,
                   std::size_t after) { allocations_left = static_cast<std::int64_t>(after); },
       .stop = [](FaultyDisk&) { return std::exchange(allocations_left, -1) < 0; },
       .needs_disk = false,
       .stride = 13});
}

class AddressLimit {
 public:
  explicit AddressLimit(std::size_t room) {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    ::getrlimit(RLIMIT_AS, &before_);
    const rlimit lower{(pages * static_cast<std::size_t>(::getpagesize())) + room,
                       before_.rlim_max};
    REQUIRE(::setrlimit(RLIMIT_AS, &lower) == 0);
  }
  AddressLimit(const AddressLimit&) = delete;
  AddressLimit& operator=(const AddressLimit&) = delete;
  ~AddressLimit() { ::setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

TEST_CASE("with little address space an erasure happens or is refused, and the store stays right") {
  constexpr std::size_t raters = 20'000;
  const TempFolder temp;
  std::vector<Rating> rows;
  rows.reserve(raters);
  for (std::size_t user = 0; user < raters; ++user) rows.push_back({std::to_string(user), "hit"});
  make_store(temp / "store", rows);
  const Batch erasure = Batch().forget_item("hit");
  {
    Store store = Store::open(temp / "store");
    bool erased = false;
    for (std::size_t room = 0; !erased; room = (2 * room) + (std::size_t{1} << 19U)) {
      try {
        const AddressLimit limit(room);
        store.write(erasure);
        erased = true;
      } catch (const std::bad_alloc&) {  // NOLINT(*-empty-catch): `erased` says so.
      }
      REQUIRE(store.has_item("hit") != erased);
    }
    store.rate("ann", "tea");
    store.rate("bob", "tea");
  }
  CHECK(verified_ratings(temp / "store").size() == 2);
}

}  // namespace
}  // namespace cairn::test

#endif
