#include "query/models/background.hpp"

#include <cairn/cancel.hpp>

#include <system_error>

namespace cairn::query {
namespace {

constexpr int rest_per_unit_of_work = 2;

}  // namespace

bool Background::schedule(Clock::duration delay, std::function<void()> job) {
  const std::lock_guard lock(mutex_);
  try {
    if (!thread_.joinable()) thread_ = std::jthread([this](const auto& stop) { run(stop); });
  } catch (const std::system_error&) {
    return false;
  }
  jobs_.emplace(Clock::now() + delay, std::move(job));
  changed_.notify_one();
  return true;
}

void Background::run(const std::stop_token& stop) {
  Clock::time_point working_since;
  const auto rest = [&] {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, rest_per_unit_of_work * (Clock::now() - working_since),
                      [] { return false; });
    working_since = Clock::now();
  };

  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !jobs_.empty(); }) && !stop.stop_requested()) {
    if (const Clock::time_point due = jobs_.begin()->first; due > Clock::now()) {
      changed_.wait_until(lock, stop, due, [&] { return jobs_.begin()->first < due; });
      continue;
    }
    const auto job = jobs_.extract(jobs_.begin());
    lock.unlock();
    working_since = Clock::now();
    try {
      const CancelScope scope({.stop = stop, .poll = rest});
      job.mapped()();
    } catch (...) {  // NOLINT(*-empty-catch): see schedule().
    }
    rest();
    lock.lock();
  }
}

}  // namespace cairn::query
