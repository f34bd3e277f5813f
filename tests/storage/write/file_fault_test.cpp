// Fails each file operation in turn.

#include "storage/write/writer.hpp"
#include "tests/storage/fault_sweep.hpp"
#include "tests/storage/faulty_disk.hpp"
#include "tests/storage/trials.hpp"
#include "tests/support/model.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

namespace cairn::test {
namespace {

FaultSource refusals(std::size_t count) {
  return {[count](FaultyDisk& disk, std::size_t after) { disk.refuse(after, count); },
          &FaultyDisk::stop_refusing};
}

bool succeeds(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const Error& fault) {
    CHECK_MESSAGE(fault.kind() == ErrorKind::io, std::string(fault.what()));
    return false;
  }
}

TEST_CASE("one failed file operation anywhere in a write leaves what the caller was told") {
  sweep_writes(refusals(1));
}

TEST_CASE("so does a disk that goes on failing until the write has ended") {
  sweep_writes(refusals(SIZE_MAX));
}

TEST_CASE("a failure anywhere in creating, opening or closing a store is harmless") {
  const Batch batch = Batch().rate("ann", "tea", 3, 9);
  std::size_t trials = 0;
  for (const bool exists : {false, true}) {
    for (std::size_t after = 0;; after += stride(17), ++trials) {
      CAPTURE(exists);
      CAPTURE(after);
      const TempFolder folder;
      if (exists) make_store(folder.path(), {});
      FaultyDisk disk(folder.path());
      disk.refuse(after, 1);
      const bool written = succeeds([&] {
        storage::Engine(folder.path(), {.scale = trial_scale()}, disk.env()).write(batch);
      });
      if (!disk.stop_refusing()) break;
      REQUIRE(Store::open(folder.path(), {.scale = trial_scale()}).has_user("ann") == written);
      REQUIRE(verify(folder.path()).sound());
    }
  }
  MESSAGE(fmt::format("{} faults", trials));
}

TEST_CASE("a failure anywhere in the repair of an open store heals at the next write") {
  const auto rows = trial_ratings().ratings(20);
  std::size_t trials = 0;
  for (std::size_t after = 0;; after += stride(17), ++trials) {
    CAPTURE(after);
    const TempFolder folder;
    make_store(folder.path(), rows);
    Model model(trial_scale());
    model.load(rows);
    FaultyDisk disk(folder.path());
    {
      storage::Engine engine(folder.path(), {.threads = 1}, disk.env());
      disk.refuse(after, 1);
      succeeds([&] { CHECK(engine.writer().repair().complete()); });
      if (!disk.stop_refusing()) break;
      REQUIRE(ratings_in(engine) == model.ratings());
      const Batch batch = Batch().rate("ann", "tea", 3, 9);
      engine.write(batch);
      model.write(batch);
    }
    REQUIRE(verified_ratings(folder.path()) == model.ratings());
  }
  MESSAGE(fmt::format("{} faults", trials));
}

}  // namespace
}  // namespace cairn::test
