#include "crn/workers.hpp"

#include "crn/cancellation.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace cairn::crn {
namespace {

// Outlives for_each, so the caller never waits for a helper that has not started.
class Job {
 public:
  Job(std::size_t count, const std::function<void(std::size_t)>& task)
      : count_(count), task_(&task) {}

  void work() {
    std::unique_lock lock(mutex_);
    while (next_ < count_ && !failure_) {
      const std::size_t index = next_++;
      ++running_;
      lock.unlock();
      std::exception_ptr failure;
      try {
        (*task_)(index);
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      --running_;
      if (!failure_) failure_ = std::move(failure);
    }
    if (running_ == 0) idle_.notify_all();
  }

  void finish() {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [&] { return running_ == 0; });
    next_ = count_;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  std::mutex mutex_;
  std::condition_variable idle_;
  std::size_t count_;
  const std::function<void(std::size_t)>* task_;
  std::size_t next_ = 0;
  std::size_t running_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

// Asio's own constructor hangs if the system refuses it a thread, so they are started here.
struct Workers::Pool {
  explicit Pool(std::size_t wanted) {
    threads.reserve(wanted);
    try {
      while (threads.size() < wanted) threads.emplace_back([this] { queue.attach(); });
    } catch (const std::exception&) {  // NOLINT(*-empty-catch): the work needs no helper at all.
    }
  }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  Pool(Pool&&) = delete;
  Pool& operator=(Pool&&) = delete;
  ~Pool() {
    queue.stop();
    for (std::thread& thread : threads) thread.join();
  }

  boost::asio::thread_pool queue{0};
  std::vector<std::thread> threads;
};

Workers::Workers(std::size_t threads)
    : threads_(threads != 0 ? threads : std::max(1U, std::thread::hardware_concurrency())) {}

Workers::~Workers() = default;

void Workers::for_each(std::size_t count, const std::function<void(std::size_t)>& task) const {
  if (threads_ == 1 || count <= 1) {
    for (std::size_t index = 0; index < count; ++index) task(index);
    return;
  }
  std::unique_lock lock(starting_);
  if (!pool_) pool_ = std::make_unique<Pool>(threads_ - 1);
  lock.unlock();
  const auto job = std::make_shared<Job>(count, task);
  try {
    for (std::size_t helper = 0; helper < std::min(pool_->threads.size(), count - 1); ++helper) {
      boost::asio::post(pool_->queue, [job, scope = current_cancel_scope()] {
        const BorrowedCancelScope borrowed(scope);
        job->work();
      });
    }
  } catch (const std::bad_alloc&) {  // NOLINT(*-empty-catch): earlier helpers already use `task`.
  }
  job->work();
  job->finish();
}

}  // namespace cairn::crn
