#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

namespace cairn::query {

/// Runs jobs one at a time on a thread that starts on first use, within a third of one core.
///
/// A job runs inside a CancelScope. It is put to sleep, and cancelled, only at those points where
/// a query could be cancelled. Safe to share between threads.
class Background {
 public:
  using Clock = std::chrono::steady_clock;

  /// Runs `job` once the delay has passed. What it throws is dropped, since nobody waits for it.
  /// Returns false if the system has no thread to give.
  bool schedule(Clock::duration delay, std::function<void()> job);

 private:
  void run(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::multimap<Clock::time_point, std::function<void()>> jobs_;
  std::jthread thread_;  // Last, so that it is stopped and joined before the rest is destroyed.
};

}  // namespace cairn::query
