#include "tests/storage/trials.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <future>

namespace cairn::test {
namespace {

constexpr std::size_t writers = 2;
constexpr std::size_t group_items = 12;

// A batch gives two users one value for the same items, and its number as their time. Any mixture
// of two batches shows.
std::vector<Rating> twin_ratings(std::size_t writer, Time number) {
  std::vector<Rating> rows;
  for (const char* twin : {"left", "right"}) {
    for (std::size_t item = 0; item < group_items; ++item) {
      rows.push_back({twin + std::to_string(writer), "i" + std::to_string(item),
                      static_cast<double>(1 + (number % 5)), number});
    }
  }
  return rows;
}

void check_twins(const Store& store, std::size_t writer, Time acknowledged) {
  const std::string suffix = std::to_string(writer);
  std::vector<Rating> twins = all_ratings(store);
  std::erase_if(twins, [&](const Rating& row) {
    return row.user != "left" + suffix && row.user != "right" + suffix;
  });
  CHECK(twins.size() == 2 * group_items);
  CHECK(std::ranges::all_of(twins, [&](const Rating& row) {
    return row.time == twins.front().time && row.time >= acknowledged;
  }));

  // The same through the arcs, which are cached apart from the cases.
  const auto peers = store.neighbors("left" + suffix,
                                     {.count = 100, .rule = {.similarity = Similarity::agreement}});
  const auto twin = std::ranges::find(peers, "right" + suffix, &Neighbor::id);
  CHECK((twin != peers.end() && twin->common == group_items &&
         twin->similarity == peers.front().similarity));
}

void read_beside_writers(std::size_t cache_bytes) {
  const TempFolder folder;
  RandomRatings random = trial_ratings();
  Store store = Store::open(folder.path(),
                            {.scale = trial_scale(), .cache_bytes = cache_bytes, .threads = 2});
  Model model(trial_scale());
  const auto batches = static_cast<Time>(rounds(100));
  for (std::size_t writer = 0; writer < writers; ++writer) {
    store.write(batch_of(twin_ratings(writer, 0)));
    model.load(twin_ratings(writer, batches));
  }

  std::array<std::atomic<Time>, writers> acknowledged{};
  std::vector<std::future<void>> writing;
  writing.reserve(writers + 1);
  for (std::size_t writer = 0; writer < writers; ++writer) {
    writing.push_back(std::async(std::launch::async, [&, writer] {
      for (Time number = 1; number <= batches; ++number) {
        store.write(batch_of(twin_ratings(writer, number)));
        acknowledged[writer] = number;
      }
    }));
  }
  writing.push_back(std::async(std::launch::async, [&] {
    for (Time number = 0; number < batches / 2; ++number) {
      const Batch batch = mixed_batch(random);
      model.write(batch);
      store.write(batch);
      if (number % 20 != 10) continue;
      const auto rows = random.ratings(200);
      model.load(rows);
      store.load(bulk_of(rows));
      store.compact();
      CHECK(store.verify().sound());
    }
  }));

  std::atomic<bool> finished = false;
  const auto read = [&](std::size_t writer) {
    do {
      check_twins(store, writer, acknowledged[writer]);
      CHECK(store.recommend("u1").size() <= 10);
      const double estimate = store.predict("u2", "i1").value;
      CHECK((estimate >= 1 && estimate <= 5));
    } while (!finished);
  };
  std::array reading{std::async(std::launch::async, read, 0),
                     std::async(std::launch::async, read, 1)};
  for (const auto& task : writing) task.wait();
  finished = true;
  for (auto& task : writing) task.get();
  for (auto& task : reading) task.get();

  check_contents(store, model);
  CHECK(store.verify().sound());
}

TEST_CASE("readers beside writers see whole batches, and every acknowledged one") {
  SUBCASE("all cached") { read_beside_writers(OpenOptions{}.cache_bytes); }
  SUBCASE("with a tiny cache") { read_beside_writers(4096); }
}

}  // namespace
}  // namespace cairn::test
