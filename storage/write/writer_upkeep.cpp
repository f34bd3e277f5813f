// The Writer's upkeep: changes to how a store is kept, which add and remove no rating.

#include "storage/bulk/bulk_load.hpp"
#include "storage/recovery/repair.hpp"
#include "storage/recovery/writer_lock.hpp"
#include "storage/write/free_numbers.hpp"
#include "storage/write/retry_keys.hpp"
#include "storage/write/transaction.hpp"
#include "storage/write/writer.hpp"

#include <ctime>

namespace cairn::storage {

void Writer::reuse_free_numbers(std::uint64_t most_commits) noexcept {
  for (const Side side : crn::both_sides) {
    if (has_many_free_numbers(cache_->current()->ledger.totals, side)) reusing_[side] = true;
    try {
      for (std::uint64_t commits = 0; reusing_[side] && commits < most_commits; ++commits) {
        run_exclusively(syncs_, [&] {
          const NumberMoves plan = plan_moves(StoredNet(*cache_), side);
          const crn::Totals totals = cache_->current()->ledger.totals;
          reusing_[side] = plan.limit > totals.known[side];
          if (plan.limit == totals.limit[side]) return;
          Transaction transaction(database_, *cache_, *memory_);
          transaction.renumber(plan);
          transaction.commit(syncs_);
        });
      }
    } catch (const std::exception&) {
      reusing_[side] = false;
    }
  }
}

void Writer::rescale(const Scale& scale) {
  run_exclusively(true, [&] {
    *memory_ = {};
    StagedRatings staged = restaged(StoredNet(*cache_), scale);
    bulk_load(database_, *cache_, staged, scale, *workers_);
  });
  sync();
}

void Writer::drop_expired_keys() {
  constexpr std::size_t keys_per_commit = 10'000;
  for (bool more = true; more;) {
    run_exclusively(syncs_, [&] {
      const auto state = cache_->current();
      RetryKeys keys(state->snapshot, std::time(nullptr));
      keys.drop_oldest(keys_per_commit);
      more = keys.changed();
      if (!more) return;
      Transaction(database_, *cache_, *memory_).commit(syncs_, [&](RecordSink& sink) {
        keys.encode_into(sink);
      });
    });
  }
}

void Writer::compact() {
  const std::lock_guard one_at_a_time(compacting_);
  drop_expired_keys();
  reuse_free_numbers(UINT64_MAX);
  // RocksDB keeps whatever a snapshot can still see.
  wait_for_older_states();
  const std::lock_guard no_repair(upkeep_);
  std::shared_ptr<Database> database;
  run_exclusively(false, [&] { database = database_; });
  database->compact();
  erase_repaired_files(lock_->place());
}

// Queries that began earlier go on reading the old files, which stay open wherever they are moved.
RepairReport Writer::repair() {
  const std::scoped_lock lock(upkeep_, writing_);
  lock_->require_same_folder();
  if (!installing_) {
    auto repair = std::make_unique<Repair>(lock_->place());
    database_->set_paused(true);
    try {
      repair->rebuild(cache_->current()->scale, *workers_);
    } catch (...) {
      database_->set_paused(false);
      throw;
    }
    installing_ = std::move(repair);
  }
  must_reopen_ = true;
  database_->retire();
  RepairReport report = installing_->install();
  recover();
  return report;
}

}  // namespace cairn::storage
