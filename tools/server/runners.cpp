#include "tools/server/runners.hpp"

#include <algorithm>

namespace cairn::server {
namespace {

// Longer than the system usually keeps a thread waiting for a core.
constexpr std::chrono::milliseconds slow{10};

}  // namespace

thread_local Runners::Runner* Runners::current = nullptr;

Runners::Away::Away() { current->away_since.store(Clock::now(), std::memory_order_relaxed); }
Runners::Away::~Away() { current->away_since.store(present, std::memory_order_relaxed); }

Runners::Runners(std::size_t threads, std::function<bool()> step)
    : threads_(threads != 0 ? threads : std::max(1U, std::thread::hardware_concurrency())),
      step_(std::move(step)) {}

void Runners::start_one() {
  Runner& runner = runners_.emplace_back();
  runner.owner = this;
  runner.thread = std::jthread([this, &runner] {
    current = &runner;
    while (!runner.replaced && step_()) {
    }
    const std::lock_guard lock(mutex_);
    runner.ended = true;
    ending_.notify_one();
  });
}

void Runners::replace_the_slow() {
  const Clock::time_point long_ago = Clock::now() - slow;
  for (Runner& runner : runners_) {
    if (runners_.size() == threads_ + most_slow) return;
    if (runner.away_since.load() < long_ago && !runner.replaced.exchange(true)) start_one();
  }
}

void Runners::run() {
  std::unique_lock lock(mutex_);
  for (std::size_t count = 0; count < threads_; ++count) start_one();
  while (!runners_.empty()) {
    ending_.wait_for(lock, slow / 2);
    runners_.remove_if([](const Runner& runner) { return runner.ended; });
    replace_the_slow();
    slow_count_ = runners_.size() - std::min(threads_, runners_.size());
  }
}

}  // namespace cairn::server
