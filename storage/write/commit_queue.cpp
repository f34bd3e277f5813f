#include "storage/write/commit_queue.hpp"

#include <chrono>
#include <condition_variable>
#include <future>
#include <system_error>

namespace cairn::storage {
namespace {

using Clock = std::chrono::steady_clock;
using Lock = std::unique_lock<std::mutex>;

constexpr auto sync_delay = std::chrono::milliseconds(900);

// An empty batch takes room in the queue too.
std::size_t weight_of(const Batch& batch) {
  return std::max<std::size_t>(1, batch.changes().size());
}

struct Submitter {
  std::unique_ptr<Batch> batch;  // Null if the caller keeps it alive.
  WriteHandler done;
};

}  // namespace

class CommitQueue::Shared {
 public:
  Shared(Writer& writer, std::size_t most_changes)
      : writer_(&writer), most_changes_(most_changes) {}

  /// Commits on the calling thread if nothing else is queued or being committed.
  bool commit_if_idle(Writer::Job& job) {
    Lock lock(mutex_);
    if (committing_ > 0 || !jobs_.empty()) return false;
    ++committing_;
    lock.unlock();
    writer_->commit({&job, 1});
    lock.lock();
    finish_commit();
    return true;
  }

  void push(const Batch& batch, Submitter submitter, bool may_wait) {
    const std::size_t weight = weight_of(batch);
    Lock lock(mutex_);
    if (may_wait) {
      room_.wait(lock, [&] { return changes_ == 0 || changes_ + weight <= most_changes_; });
    }
    // Both lists get their room first, so that they grow together or not at all.
    if (jobs_.size() == jobs_.capacity() || submitters_.size() == submitters_.capacity()) {
      jobs_.reserve((2 * jobs_.size()) + 4);
      submitters_.reserve(jobs_.capacity());
    }
    jobs_.push_back({&batch});
    submitters_.push_back(std::move(submitter));
    changes_ += weight;
    if (committing_ == 0) work_.notify_one();
  }

  /// Commits all that is queued, and returns whether there was any. Only the queue's thread may
  /// call this, since it runs other callers' handlers.
  bool commit_group() {
    Lock lock(mutex_);
    if (jobs_.empty()) return false;
    std::vector<Writer::Job> jobs = std::exchange(jobs_, {});
    std::vector<Submitter> submitters = std::exchange(submitters_, {});
    changes_ = 0;
    ++committing_;
    lock.unlock();
    room_.notify_all();
    writer_->commit(jobs);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      submitters[i].done(std::move(jobs[i].fault), jobs[i].effective);
    }
    submitters.clear();
    lock.lock();
    finish_commit();
    return true;
  }

  void run() {
    Lock lock(mutex_);
    while (!stopping_ || !jobs_.empty()) {
      if (sync_at_ && !stopping_ && Clock::now() >= *sync_at_) {
        sync_at_.reset();
        lock.unlock();
        writer_->sync();
        lock.lock();
      } else if (committing_ == 0 && !jobs_.empty()) {
        lock.unlock();
        commit_group();
        lock.lock();
      } else if (committing_ == 0 && writer_->is_reusing_numbers()) {
        ++committing_;
        lock.unlock();
        writer_->reuse_free_numbers(1);
        lock.lock();
        finish_commit();
      } else if (sync_at_) {
        work_.wait_until(lock, Clock::time_point(*sync_at_));
      } else {
        work_.wait(lock);
      }
    }
  }

  void stop() {
    const Lock lock(mutex_);
    stopping_ = true;
    work_.notify_one();
  }

 private:
  void finish_commit() {
    --committing_;
    if (!sync_at_ || !jobs_.empty() || (!stopping_ && writer_->is_reusing_numbers()))
      work_.notify_one();
    if (!sync_at_) sync_at_ = Clock::now() + sync_delay;
  }

  Writer* writer_;
  std::size_t most_changes_;
  std::mutex mutex_;
  std::condition_variable work_;
  std::condition_variable room_;
  std::vector<Writer::Job> jobs_;
  std::vector<Submitter> submitters_;  // One for each job.
  std::size_t changes_ = 0;
  std::size_t committing_ = 0;  // More than one while a handler writes.
  std::optional<Clock::time_point> sync_at_;
  bool stopping_ = false;
};

CommitQueue::CommitQueue(Writer& writer, std::size_t most_changes) try
    : shared_(std::make_shared<Shared>(writer, most_changes)),
      thread_([shared = shared_] { shared->run(); }) {
} catch (const std::system_error& failure) {
  throw Error(ErrorKind::io, "cannot start the store's thread: " + failure.code().message());
}

CommitQueue::~CommitQueue() {
  shared_->stop();
  if (in_handler()) {
    while (shared_->commit_group()) {
    }
    thread_.detach();
  } else {
    thread_.join();
  }
}

std::size_t CommitQueue::write(const Batch& batch) {
  if (Writer::Job job{&batch}; shared_->commit_if_idle(job)) {
    if (job.fault) std::rethrow_exception(job.fault);
    return job.effective;
  }
  const auto outcome = std::make_shared<std::promise<std::size_t>>();
  auto future = outcome->get_future();
  const auto done = [outcome](std::exception_ptr fault, std::size_t effective) {
    fault ? outcome->set_exception(std::move(fault)) : outcome->set_value(effective);
  };
  // A handler that waited, for room or for its commit, would be waiting for itself.
  shared_->push(batch, {nullptr, done}, !in_handler());
  if (in_handler()) shared_->commit_group();
  return future.get();
}

void CommitQueue::submit(Batch batch, WriteHandler done) {
  auto owned = std::make_unique<Batch>(std::move(batch));
  const Batch& queued = *owned;
  shared_->push(queued, {std::move(owned), std::move(done)}, !in_handler());
}

}  // namespace cairn::storage
