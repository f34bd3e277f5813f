#include "tests/storage/fault_sweep.hpp"

#include "storage/bulk/staged_ratings.hpp"
#include "storage/cache/stored_net.hpp"
#include "tests/storage/faulty_disk.hpp"
#include "tests/storage/trials.hpp"
#include "tests/support/model.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

namespace cairn::test {
namespace {

enum class Work : std::uint8_t { batch, erasure, load, compaction };
constexpr std::array work_names{"batch", "erasure", "load", "compaction"};

// Queries read cached nodes, which must agree with the records. This also fills the cache.
void check_cache(const storage::Engine& engine) {
  const storage::StoredNet net(engine.cache());
  std::size_t wrong = 0;
  for (const crn::Side side : crn::both_sides) {
    for (crn::Number number = 0; number < net.limit(side); ++number) {
      crn::ArcList cached;
      crn::ArcList stored;
      net.arcs(side, number).list(cached);
      net.state().read_arcs(side, number).list(stored);
      const bool agree = cached == stored && net.tally(side, number).count == std::ssize(stored) &&
                         net.name(side, number).empty() == (stored.size() == 0);
      wrong += agree ? 0 : 1;
    }
  }
  REQUIRE(wrong == 0);
}

class Trial {
 public:
  Trial(const DiskImage& image, const std::vector<Rating>& stored, bool needs_disk) {
    write_image(image, folder_);
    model_.load(stored);
    disk_.emplace(folder_);
    engine_.emplace(folder_, OpenOptions{.threads = 1}, needs_disk ? disk_->env() : nullptr);
  }

  void warm_up() {
    write();
    check_cache(*engine_);
  }

  // Returns whether the work got as far as that step.
  bool fail(Work work, const FaultSource& faults, std::size_t after) {
    const std::vector<Rating> rows = random_.ratings(8);
    const Rating victim = model_.ratings().front();
    Batch batch = work == Work::erasure ? Batch().forget_item(victim.item) : batch_of(rows);
    batch.set_key("a key");
    storage::StagedRatings staged(trial_scale());
    for (const Rating& row : rows) staged.add(row.user, row.item, row.value, row.time);

    bool succeeded = false;
    bool in_doubt = false;
    faults.start(*disk_, after);
    try {
      if (work == Work::compaction) {
        engine_->compact();
      } else if (work == Work::load) {
        engine_->load(staged);
      } else {
        engine_->write(batch);
      }
      succeeded = true;
    } catch (const Error& fault) {
      CHECK_MESSAGE(fault.kind() == ErrorKind::io, std::string(fault.what()));
      in_doubt = std::string_view(fault.what()).find("may yet appear") != std::string_view::npos;
    } catch (const std::bad_alloc&) {  // NOLINT(*-empty-catch): `succeeded` says so.
    }
    const bool reached = faults.stop(*disk_);
    REQUIRE((reached || succeeded));

    if (succeeded && work != Work::compaction) model_.write(batch);
    REQUIRE(ratings_in(*engine_) == model_.ratings());
    check_cache(*engine_);
    if (faults.needs_disk && !in_doubt) {
      write_image(disk_->after_power_cut(after), temp_ / "cut");
      REQUIRE(verified_ratings(temp_ / "cut") == model_.ratings());
    }
    return reached;
  }

  void check_recovery() {
    REQUIRE_FALSE(engine_->write_fault());
    write();
    write();
    REQUIRE(ratings_in(*engine_) == model_.ratings());
    check_cache(*engine_);
    engine_.reset();
    REQUIRE(verified_ratings(folder_) == model_.ratings());
  }

 private:
  void write() {
    const Batch batch = batch_of(random_.ratings(3));
    engine_->write(batch);
    model_.write(batch);
  }

  TempFolder temp_;
  std::filesystem::path folder_ = temp_ / "store";
  RandomRatings random_{trial_scale(), {.users = 12, .items = 12}, 7};
  Model model_{trial_scale()};
  std::optional<FaultyDisk> disk_;
  std::optional<storage::Engine> engine_;
};

}  // namespace

void sweep_writes(const FaultSource& faults) {
  const TempFolder temp;
  const auto stored = RandomRatings(trial_scale(), {.users = 8, .items = 8}, 1).ratings(20);
  make_store(temp / "store", stored);
  const DiskImage image = read_image(temp / "store");
  RandomRatings random = trial_ratings();
  std::size_t trials = 0;
  for (const Work work : {Work::batch, Work::erasure, Work::load, Work::compaction}) {
    // Loads and compactions take many times the steps of a batch.
    const std::size_t step = stride(faults.stride * (work < Work::load ? 1 : 23));
    for (const bool warm : {false, true}) {
      for (std::size_t after = random.below(step);; after += step, ++trials) {
        INFO(fmt::format("{}, warm: {}, after {} steps",
                         work_names.at(static_cast<std::size_t>(work)), warm, after));
        Trial trial(image, stored, faults.needs_disk);
        if (warm) trial.warm_up();
        if (!trial.fail(work, faults, after)) break;
        trial.check_recovery();
      }
    }
  }
  CHECK(trials > 8);
  MESSAGE(fmt::format("{} faults", trials));
}

}  // namespace cairn::test
