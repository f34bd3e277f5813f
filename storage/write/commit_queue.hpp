#pragma once

#include "storage/write/writer.hpp"

#include <thread>

namespace cairn::storage {

/// Gathers writes from any number of threads into groups that share one sync.
///
/// A blocking caller that finds the queue idle commits on its own thread, which spares it two
/// wake-ups. Everything else is committed by the queue's thread, which also syncs the sync mark.
/// Once a write is queued, the queue allocates nothing for it, so its outcome is always delivered.
class CommitQueue {
 public:
  CommitQueue(Writer& writer, std::size_t most_changes);
  CommitQueue(const CommitQueue&) = delete;
  CommitQueue& operator=(const CommitQueue&) = delete;
  CommitQueue(CommitQueue&&) = delete;
  CommitQueue& operator=(CommitQueue&&) = delete;
  /// Commits whatever is still queued. A handler may be what destroys the queue.
  ~CommitQueue();

  std::size_t write(const Batch& batch);
  void submit(Batch batch, WriteHandler done);

 private:
  class Shared;

  [[nodiscard]] bool in_handler() const { return std::this_thread::get_id() == thread_.get_id(); }

  std::shared_ptr<Shared> shared_;  // The thread owns it too, in case it outlives the queue.
  std::thread thread_;
};

}  // namespace cairn::storage
