#pragma once

#include <cairn/cancel.hpp>

#include <functional>
#include <mutex>

namespace cairn::crn {

/// Throws if a CancelScope of the running query says so. Loops that can run long call this between
/// steps. Without a scope it costs one load, and with one a reading of the clock.
void check_cancelled();

/// Waits for a mutex that may be held for long, and meanwhile calls `on_wait` now and then.
std::unique_lock<std::timed_mutex> lock_unless_cancelled(std::timed_mutex& mutex,
                                                         const std::function<void()>& on_wait = {});

/// The innermost scope of this thread, or null.
const CancelScope* current_cancel_scope();

/// Puts this thread under another thread's scope while it does a part of that thread's work.
class BorrowedCancelScope {
 public:
  explicit BorrowedCancelScope(const CancelScope* scope);
  BorrowedCancelScope(const BorrowedCancelScope&) = delete;
  BorrowedCancelScope& operator=(const BorrowedCancelScope&) = delete;
  BorrowedCancelScope(BorrowedCancelScope&&) = delete;
  BorrowedCancelScope& operator=(BorrowedCancelScope&&) = delete;
  ~BorrowedCancelScope();

 private:
  const CancelScope* own_;
};

}  // namespace cairn::crn
