#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace cairn::server {

/// The threads of an event loop.
///
/// A query runs on the thread that read it, since handing it over would cost as much as a quick one
/// does. So that a slow one stalls nothing, its thread is replaced, and ends when it does.
class Runners {
 public:
  /// Marks the calling runner as away from the loop.
  class Away {
   public:
    Away();
    Away(const Away&) = delete;
    Away& operator=(const Away&) = delete;
    ~Away();
  };

  /// `step` runs one event, and returns false once there will be no more.
  Runners(std::size_t threads, std::function<bool()> step);

  /// Beyond this many, slow work holds up the loop.
  static constexpr std::size_t most_slow = 64;
  /// How many threads of the caller's loop are on slow work.
  static std::size_t slow_count() { return current->owner->slow_count_; }

  /// Returns once every thread has ended.
  void run();

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr Clock::time_point present = Clock::time_point::max();

  struct Runner {
    const Runners* owner = nullptr;
    std::atomic<Clock::time_point> away_since = present;
    std::atomic<bool> replaced = false;
    bool ended = false;
    std::jthread thread;
  };

  void start_one();
  void replace_the_slow();

  static thread_local Runner* current;

  std::size_t threads_;
  std::function<bool()> step_;
  std::mutex mutex_;
  std::condition_variable ending_;
  std::list<Runner> runners_;
  std::atomic<std::size_t> slow_count_ = 0;
};

}  // namespace cairn::server
