#pragma once

#include "storage/write/writer.hpp"

#include <condition_variable>
#include <deque>

namespace cairn::storage {

/// Gathers writes from any number of threads into groups that share one sync.
///
/// A blocking caller that finds the queue idle commits on its own thread, which spares it two
/// wake-ups. Everything else is committed by the queue's Asio thread, which also syncs the mark.
class CommitQueue {
 public:
  CommitQueue(Writer& writer, std::size_t most_changes);
  CommitQueue(const CommitQueue&) = delete;
  CommitQueue& operator=(const CommitQueue&) = delete;
  CommitQueue(CommitQueue&&) = delete;
  CommitQueue& operator=(CommitQueue&&) = delete;
  /// Commits whatever is still queued.
  ~CommitQueue();

  std::size_t write(const Batch& batch);
  void submit(Batch batch, WriteHandler done);

 private:
  struct Pending {
    const Batch* batch;
    std::unique_ptr<Batch> owned;
    WriteHandler done;
  };
  struct Loop;

  /// Returns whether the queue was idle, in which case the caller must get it moving.
  bool enqueue(Pending pending);
  void commit_group();
  void keep_moving();
  void sync_soon();

  Writer* writer_;
  std::size_t most_changes_;
  std::mutex mutex_;
  std::condition_variable progress_;
  std::vector<Pending> waiting_;
  std::size_t changes_ = 0;
  bool moving_ = false;
  std::atomic<bool> sync_due_ = false;
  std::unique_ptr<Loop> loop_;
};

}  // namespace cairn::storage
