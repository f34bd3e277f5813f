#include "storage/write/commit_queue.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>

#include <future>

namespace cairn::storage {
namespace asio = boost::asio;
namespace {

// An empty batch takes room in the queue too.
std::size_t weight_of(const Batch& batch) {
  return std::max<std::size_t>(1, batch.changes().size());
}

}  // namespace

struct CommitQueue::Loop {
  [[nodiscard]] bool is_this_thread() { return thread.get_executor().running_in_this_thread(); }

  asio::thread_pool thread{1};
  asio::steady_timer timer{thread};
};

CommitQueue::CommitQueue(Writer& writer, std::size_t most_changes)
    : writer_(&writer), most_changes_(most_changes), loop_(std::make_unique<Loop>()) {}

CommitQueue::~CommitQueue() {
  std::unique_lock lock(mutex_);
  progress_.wait(lock, [&] { return !moving_; });
  lock.unlock();
  loop_->thread.stop();
  loop_->thread.join();
}

bool CommitQueue::enqueue(Pending pending) {
  const std::size_t size = weight_of(*pending.batch);
  std::unique_lock lock(mutex_);
  // A handler that waited for room would be waiting for itself.
  if (!loop_->is_this_thread()) {
    progress_.wait(lock, [&] { return changes_ == 0 || changes_ + size <= most_changes_; });
  }
  changes_ += size;
  waiting_.push_back(std::move(pending));
  return !std::exchange(moving_, true);
}

void CommitQueue::commit_group() {
  std::vector<Pending> group;
  {
    const std::lock_guard lock(mutex_);
    // Only the queue's own thread may run other callers' handlers.
    const auto end = loop_->is_this_thread() ? waiting_.end() : waiting_.begin() + 1;
    group.assign(std::make_move_iterator(waiting_.begin()), std::make_move_iterator(end));
    waiting_.erase(waiting_.begin(), end);
    for (const Pending& pending : group) {
      changes_ -= weight_of(*pending.batch);
    }
  }
  progress_.notify_all();
  std::vector<Writer::Job> jobs;
  jobs.reserve(group.size());
  for (const Pending& pending : group) jobs.push_back({pending.batch});
  writer_->commit(jobs);
  sync_soon();
  for (std::size_t i = 0; i < group.size(); ++i)
    group[i].done(std::move(jobs[i].fault), jobs[i].effective);
}

void CommitQueue::keep_moving() {
  const std::lock_guard lock(mutex_);
  moving_ = !waiting_.empty();
  if (!moving_) return progress_.notify_all();
  asio::post(loop_->thread, [this] {
    commit_group();
    keep_moving();
  });
}

void CommitQueue::sync_soon() {
  if (sync_due_.exchange(true)) return;
  asio::post(loop_->thread, [this] {
    loop_->timer.expires_after(std::chrono::milliseconds(900));
    loop_->timer.async_wait([this](const boost::system::error_code&) {
      sync_due_ = false;
      writer_->sync();
    });
  });
}

std::size_t CommitQueue::write(const Batch& batch) {
  const auto outcome = std::make_shared<std::promise<std::size_t>>();
  auto future = outcome->get_future();
  const auto done = [outcome](std::exception_ptr fault, std::size_t effective) {
    fault ? outcome->set_exception(std::move(fault)) : outcome->set_value(effective);
  };
  const bool was_idle = enqueue({&batch, nullptr, done});
  if (was_idle || loop_->is_this_thread()) commit_group();
  if (was_idle) keep_moving();
  return future.get();
}

void CommitQueue::submit(Batch batch, WriteHandler done) {
  auto owned = std::make_unique<Batch>(std::move(batch));
  const Batch* const queued = owned.get();
  if (enqueue({queued, std::move(owned), std::move(done)})) keep_moving();
}

}  // namespace cairn::storage
