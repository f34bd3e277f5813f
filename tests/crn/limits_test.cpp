#include "crn/tallies.hpp"
#include "crn/workers.hpp"

#include <doctest/doctest.h>
#include <pthread.h>

#include <atomic>

namespace cairn::test {
namespace {

TEST_CASE("the deviation of a hundred million ratings does not overflow") {
  crn::Tally tally;
  tally.add(1, 50'000'000);
  tally.add(255, 50'000'000);
  CHECK(tally.deviation() == doctest::Approx(127));
}

TEST_CASE("work is done even if the system refuses every thread") {
  // No thread can start with a stack this large. A limit on processes would not bind root.
  pthread_attr_t usual;
  pthread_attr_t impossible;
  pthread_getattr_default_np(&usual);
  pthread_attr_init(&impossible);
  pthread_attr_setstacksize(&impossible, std::size_t{1} << 60U);
  REQUIRE(pthread_setattr_default_np(&impossible) == 0);
  std::atomic<std::size_t> sum = 0;
  CHECK_NOTHROW(crn::Workers(8).for_each(100, [&](std::size_t index) { sum += index; }));
  pthread_setattr_default_np(&usual);
  pthread_attr_destroy(&usual);
  pthread_attr_destroy(&impossible);
  CHECK(sum == 4950);
}

}  // namespace
}  // namespace cairn::test
