#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <thread>

namespace cairn {

namespace crn {
void check_cancelled();
}

/// What ends a query early. Any one of those that are set is enough.
struct CancelOptions {
  /// Counted from the start of the scope, for all of its calls together.
  std::optional<std::chrono::duration<double>> timeout = {};
  /// Lets another thread cancel, through the token's std::stop_source.
  std::stop_token stop = {};
  /// Runs on the scope's own thread about every 50 ms of a query. What it throws ends the query
  /// and reaches the caller.
  std::function<void()> poll = {};
};

/// While it lives, the queries and long jobs that this thread asks of any store can be cancelled:
/// lists, estimates, batches, precompute, evaluate and tune. They then throw ErrorKind::cancelled
/// and leave the store as it was. Writes are never cancelled.
///
///     const cairn::CancelScope scope({.timeout = 200ms});
///     const auto picks = store.recommend("ann");
///
/// Scopes nest, and the outer ones stay in force. A scope belongs to its thread, so a coroutine
/// must not suspend inside one.
class CancelScope {
 public:
  /// Refuses a timeout that is negative or not a number.
  explicit CancelScope(CancelOptions options);
  CancelScope(const CancelScope&) = delete;
  CancelScope& operator=(const CancelScope&) = delete;
  CancelScope(CancelScope&&) = delete;
  CancelScope& operator=(CancelScope&&) = delete;
  ~CancelScope();

 private:
  friend void crn::check_cancelled();
  void check() const;

  CancelOptions options_;
  const CancelScope* outer_;
  std::thread::id thread_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  mutable std::chrono::steady_clock::time_point last_poll_ = start_;
};

}  // namespace cairn
