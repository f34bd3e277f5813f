#include "crn/cancellation.hpp"

#include <cairn/error.hpp>

#include <tuple>
#include <utility>

namespace cairn {
namespace {

constexpr std::chrono::milliseconds poll_interval{50};

thread_local const CancelScope* innermost = nullptr;

}  // namespace

CancelScope::CancelScope(CancelOptions options) : options_(std::move(options)), outer_(innermost) {
  if (options_.timeout && !(options_.timeout->count() >= 0)) {
    throw Error(ErrorKind::invalid_input, "a timeout must be zero or more seconds");
  }
  innermost = this;
}

CancelScope::~CancelScope() { innermost = outer_; }

void CancelScope::check() const {
  if (options_.stop.stop_requested()) throw Error(ErrorKind::cancelled, "the query was cancelled");
  if (!options_.timeout && !options_.poll) return;
  const auto now = std::chrono::steady_clock::now();
  if (options_.timeout && now - start_ >= *options_.timeout) {
    throw Error(ErrorKind::cancelled, "the query did not finish within its timeout");
  }
  if (options_.poll && std::this_thread::get_id() == thread_ && now - last_poll_ >= poll_interval) {
    last_poll_ = now;
    options_.poll();
  }
}

namespace crn {

void check_cancelled() {
  for (const CancelScope* scope = innermost; scope != nullptr; scope = scope->outer_) {
    scope->check();
  }
}

std::unique_lock<std::timed_mutex> lock_unless_cancelled(std::timed_mutex& mutex,
                                                         const std::function<void()>& on_wait) {
  std::unique_lock lock(mutex, std::try_to_lock);
  while (!lock) {
    if (on_wait) on_wait();
    check_cancelled();
    // On the system clock, because the thread sanitizer does not know the steady one's lock call.
    std::ignore =
        lock.try_lock_until(std::chrono::system_clock::now() + std::chrono::milliseconds(5));
  }
  return lock;
}

const CancelScope* current_cancel_scope() { return innermost; }

BorrowedCancelScope::BorrowedCancelScope(const CancelScope* scope)
    : own_(std::exchange(innermost, scope)) {}

BorrowedCancelScope::~BorrowedCancelScope() { innermost = own_; }

}  // namespace crn
}  // namespace cairn
