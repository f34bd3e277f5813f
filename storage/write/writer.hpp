#pragma once

#include "crn/workers.hpp"
#include "storage/cache/node_cache.hpp"
#include "storage/recovery/opening.hpp"

#include <cairn/store.hpp>

namespace cairn::storage {

class Repair;
class SyncMark;
class WriterLock;
class WriterMemory;

/// Everything that changes a store, one call at a time. Safe to share between threads.
///
/// A call that throws has changed nothing, and one that returns is on disk and in the cache. After
/// a fault the next call opens the database again, so a fault that passes needs no restart.
class Writer {
 public:
  struct Job {
    const Batch* batch = nullptr;
    std::exception_ptr fault = {};
    std::size_t effective = 0;
  };

  /// Takes the lock, and creates or opens the store.
  Writer(const Place& place, const OpenOptions& options, const crn::Workers& workers);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  Writer(Writer&&) = delete;
  Writer& operator=(Writer&&) = delete;
  ~Writer();

  [[nodiscard]] NodeCache& cache() const { return *cache_; }

  /// Commits the jobs together. One that is refused does not take the others with it; any other
  /// fault fails every later one too, and is returned.
  std::exception_ptr commit(std::span<Job> jobs) noexcept;
  /// Brings the sync mark, and in unsynced mode the log, to disk.
  void sync() noexcept;
  /// Throws what a write would, after trying to recover from an earlier fault.
  void check_writable();
  LoadSummary load(StagedRatings& staged);
  /// Commits records that no node is made from.
  void write_records(const std::function<void(RecordSink&)>& encode);
  /// Moves ids into free numbers if there are many (see free_numbers.hpp), in at most so many
  /// commits on each side. A fault only leaves the work for after the next write.
  void reuse_free_numbers(std::uint64_t most_commits) noexcept;
  /// Whether that has begun and is not finished.
  [[nodiscard]] bool is_reusing_numbers() const { return reusing_.users || reusing_.items; }
  void rescale(const Scale& scale);
  void compact();
  RepairReport repair();

 private:
  void create(const Scale& scale);
  std::shared_ptr<const State> open();
  void commit_together(std::span<Job> jobs);
  /// Runs `make`, which commits at most once, with the writer to itself.
  void run_exclusively(bool synced, const std::function<void()>& make);
  /// Makes the database ready for a write, or throws why it cannot be. Needs `writing_`.
  void recover();
  /// Publishes a state that the cached nodes may not belong to.
  void publish_afresh(std::shared_ptr<const State> state);
  void drop_expired_keys();
  void wait_for_older_states();

  const crn::Workers* workers_;
  bool syncs_;
  std::unique_ptr<WriterLock> lock_;
  std::shared_ptr<Database> database_;
  std::unique_ptr<SyncMark> mark_;
  std::unique_ptr<NodeCache> cache_;
  std::unique_ptr<WriterMemory> memory_;
  // The mutexes are taken in this order.
  std::mutex compacting_;
  std::mutex upkeep_;
  std::mutex writing_;  // Guards the members below, the memory, and which database is open.
  std::unique_ptr<Repair> installing_;  // A repair whose files are not all in place yet.
  bool must_reopen_ = false;
  bool unsynced_ = false;
  crn::PerSide<std::atomic<bool>> reusing_;
  std::atomic<bool> failing_ = false;  // Whether the last attempt to recover failed.
};

void require_scale(const Scale& stored, const std::optional<Scale>& expected);

}  // namespace cairn::storage
