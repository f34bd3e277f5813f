#include "tests/storage/faulty_disk.hpp"
#include "tests/storage/trials.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>

#include <algorithm>

namespace cairn::test {
namespace {

using Fault = FaultyDisk::Fault;

// An open store with ratings both in tables and in its log, on a disk that is about to fail.
class Trial {
 public:
  Trial() {
    const auto rows = random_.ratings(300);
    make_store(folder_, rows);
    acknowledged_.load(rows);
    disk_.emplace(folder_);
    open();
    write();
  }

  // Reads must then come from disk, so there is no cache.
  void open() {
    engine_.emplace(folder_, OpenOptions{.cache_bytes = 0, .threads = 1}, disk_->env());
  }

  void write() {
    const auto rows = random_.ratings(20);
    attempt(rows, [&] { engine_->write(batch_of(rows)); });
  }

  void meet(Fault fault, const std::string& words) {
    disk_->set_fault(fault);
    SUBCASE("in a write") {
      check_error(ErrorKind::io, words, [&] { write(); });
    }
    SUBCASE("in a load") {
      const auto rows = random_.ratings(100);
      check_error(ErrorKind::io, words, [&] { attempt(rows, [&] { load(*engine_, rows); }); });
    }
    SUBCASE("in a compaction") {
      check_error(ErrorKind::io, words, [&] { engine_->compact(); });
    }
    CHECK(ratings_in(*engine_) == acknowledged_.ratings());
    check_error(ErrorKind::io, "", [&] { write(); });
    CHECK(ratings_in(*engine_) == acknowledged_.ratings());
    check_power_cut();
  }

  void mend() { disk_->set_fault(Fault::none); }

  // A write that failed may yet be found after a reopen, but only whole.
  void reopen() {
    engine_.reset();
    mend();
    open();
    const auto found = std::ranges::find(possible_, ratings_in(*engine_), &Model::ratings);
    REQUIRE((found != possible_.end()));
    acknowledged_ = *found;
  }

  void check_writes_work() {
    write();
    CHECK(ratings_in(*engine_) == acknowledged_.ratings());
    check_power_cut();
    engine_.reset();
    CHECK(verified_ratings(folder_) == acknowledged_.ratings());
  }

 private:
  void attempt(std::span<const Rating> rows, const std::function<void()>& commit) {
    possible_.emplace_back(acknowledged_).load(rows);
    commit();
    acknowledged_ = possible_.back();
    possible_ = {acknowledged_};
  }

  void check_power_cut() {
    write_image(disk_->after_power_cut(random_.below(SIZE_MAX)), temp_ / "cut");
    const auto found = verified_ratings(temp_ / "cut");
    CHECK(std::ranges::count(possible_, found, &Model::ratings) > 0);
  }

  TempFolder temp_;
  std::filesystem::path folder_ = temp_ / "store";
  RandomRatings random_ = trial_ratings();
  Model acknowledged_{trial_scale()};
  std::vector<Model> possible_;  // What is acknowledged, alone or with one write that failed.
  std::optional<FaultyDisk> disk_;
  std::optional<storage::Engine> engine_;
};

TEST_CASE("a full disk refuses writes until there is space, and reads go on") {
  Trial trial;
  trial.meet(Fault::full, "No space left");
  trial.mend();
  trial.check_writes_work();
}

TEST_CASE("a store closed on a full disk loses nothing") {
  Trial trial;
  trial.meet(Fault::full, "No space left");
  trial.reopen();
  trial.check_writes_work();
}

TEST_CASE("a failed sync refuses writes until the disk works again, and reads go on") {
  Trial trial;
  trial.meet(Fault::failed_sync, "Input/output error");
  trial.mend();
  trial.check_writes_work();
}

TEST_CASE("a store closed after a failed sync loses nothing") {
  Trial trial;
  trial.meet(Fault::failed_sync, "Input/output error");
  trial.reopen();
  trial.check_writes_work();
}

}  // namespace
}  // namespace cairn::test
