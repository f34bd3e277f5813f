#include "tests/storage/faulty_disk.hpp"
#include "tests/storage/trials.hpp"
#include "tests/support/model.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <thread>

namespace cairn::test {
namespace {

using States = std::vector<std::vector<Rating>>;

struct Cut {
  DiskImage image;
  std::size_t acknowledged = 0;  // Positions in States.
  std::size_t begun = 0;
  std::string during;
};

// A writer's life from opening to closing. It runs on past the cut, which only takes an image.
class Writer {
 public:
  Writer(const std::filesystem::path& folder, const std::vector<Rating>& stored)
      : folder_(folder), disk_(folder), states_{stored} {
    model_.load(stored);
  }

  void cut_after(std::size_t steps, std::uint64_t seed) {
    disk_.after(steps, [this, seed] {
      cut_ = {disk_.after_power_cut(seed), acknowledged_, begun_, during_.load()};
    });
  }

  void run(Durability durability, RandomRatings& random) {
    storage::Engine engine(folder_, {.threads = 1, .durability = durability}, disk_.env());
    write(engine, random);
    if (random.below(2) == 0) {
      const auto rows = random.ratings(100);
      model_.load(rows);
      commit("load", [&] { load(engine, rows); });
    } else {
      during_ = "compact";
      engine.compact();
    }
    write(engine, random);
    during_ = "close";
  }

  [[nodiscard]] const std::optional<Cut>& cut() const { return cut_; }
  [[nodiscard]] const States& states() const { return states_; }
  [[nodiscard]] std::size_t steps() const { return disk_.steps(); }

 private:
  void write(storage::Engine& engine, RandomRatings& random) {
    for (int i = 0; i < 10; ++i) {
      const Batch batch = mixed_batch(random);
      model_.write(batch);
      commit("write", [&] { engine.write(batch); });
    }
  }

  void commit(const char* name, const std::function<void()>& action) {
    states_.push_back(model_.ratings());
    during_ = name;
    ++begun_;
    action();
    ++acknowledged_;
  }

  std::filesystem::path folder_;
  FaultyDisk disk_;
  Model model_{trial_scale()};
  States states_;
  std::atomic<std::size_t> acknowledged_ = 0;
  std::atomic<std::size_t> begun_ = 0;
  std::atomic<const char*> during_ = "open";
  std::optional<Cut> cut_;
};

// Each writer starts from what the last cut left, so recovery is cut too.
void cut_power(Durability durability, std::size_t cuts) {
  RandomRatings random = trial_ratings();
  const TempFolder temp;
  const auto folder = temp / "store";
  make_store(folder, {});
  std::vector<Rating> stored;
  std::map<std::string, std::size_t> tally;
  std::size_t steps = 1;
  for (std::size_t done = 0; done < cuts;) {
    CAPTURE(done);
    Writer writer(folder, stored);
    writer.cut_after(random.below(steps), random.below(SIZE_MAX));
    writer.run(durability, random);
    steps = writer.steps();
    stored = writer.states().back();
    if (!writer.cut()) continue;

    const Cut& cut = *writer.cut();
    CAPTURE(cut.during);
    write_image(cut.image, folder);
    stored = verified_ratings(folder);
    const std::size_t oldest = durability == Durability::synced ? cut.acknowledged : 0;
    const auto allowed = std::span(writer.states()).first(cut.begun + 1).subspan(oldest);
    REQUIRE(std::ranges::count(allowed, stored) > 0);
    ++tally[cut.during];
    ++done;
  }
  CHECK(all_ratings(Store::open(folder)) == stored);
  MESSAGE(fmt::format("{} power cuts, during {}", cuts, tally));
}

TEST_CASE("a power cut loses no acknowledged write and leaves no half batch") {
  cut_power(Durability::synced, rounds(40));
}

TEST_CASE("in the unsynced mode a power cut loses only the latest whole batches") {
  cut_power(Durability::unsynced, rounds(20));
}

TEST_CASE("an unsynced write is safe soon after, with no further write") {
  RandomRatings random = trial_ratings();
  const TempFolder temp;
  make_store(temp / "store", {});
  const FaultyDisk disk(temp / "store");
  storage::Engine engine(temp / "store", {.durability = Durability::unsynced}, disk.env());
  engine.write(batch_of(random.ratings(50)));
  std::this_thread::sleep_for(std::chrono::milliseconds(1500));
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    write_image(disk.after_power_cut(seed), temp / "cut");
    CHECK(verified_ratings(temp / "cut") == ratings_in(engine));
  }
}

}  // namespace
}  // namespace cairn::test
