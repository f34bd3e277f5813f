#include "storage/write/writer_memory.hpp"
#include "storage/write/transaction.hpp"
#include "tests/storage/trials.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>

namespace cairn::test {
namespace {

TEST_CASE("the writer's memory follows the ratings there are, not the writes there were") {
  const TempFolder folder;
  make_store(folder.path(), {});
  const auto database =
      std::make_shared<storage::Database>(folder.path(), storage::Database::Access::write, nullptr);
  storage::NodeCache cache(storage::read_state(database), SIZE_MAX);
  storage::WriterMemory memory;
  std::size_t most_bytes = 0;
  for (int round = 0; round < 400; ++round) {
    Batch batch;
    batch.forget_user(std::to_string(round - 10));
    for (int item = 0; item < 100; ++item)
      batch.rate(std::to_string(round), std::to_string(item), 3);
    memory.trim(SIZE_MAX);
    storage::Transaction transaction(database, cache, memory);
    transaction.apply(batch);
    transaction.commit(false);
    if (round < 100) {
      most_bytes = std::max(most_bytes, memory.bytes());
    } else {
      REQUIRE(memory.bytes() <= most_bytes * 11 / 10);
    }
  }
}

TEST_CASE("a writer that remembers settles writes as one that reads every case does") {
  const Scale scale = Scale::continuous(1, 5, 0.5);
  RandomRatings random(scale, {.users = 150, .items = 600}, 1);
  const TempFolder folder;
  Store remembering = Store::open(folder / "remembering", {.scale = scale});
  Store reading = Store::open(folder / "reading", {.scale = scale, .cache_bytes = 0});
  for (int round = 0; round < 60; ++round) {
    Batch batch;
    batch.forget_user(random.user()).merge_item(random.item(), random.item());
    for (Rating& row : random.ratings(700)) {
      if (random.below(20) == 0) row.value = 2.2;
      random.below(3) == 0 ? batch.unrate(row.user, row.item) : batch.put(row);
    }
    REQUIRE(remembering.write(batch) == reading.write(batch));
  }
  CHECK(all_ratings(remembering) == all_ratings(reading));
  CHECK(remembering.verify().sound());
}

}  // namespace
}  // namespace cairn::test
