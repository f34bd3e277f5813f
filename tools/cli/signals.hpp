#pragma once

#include <atomic>
#include <csignal>
#include <stop_token>
#include <thread>

namespace cairn::cli {

inline constexpr int exit_signal_base = 128;

/// Turns Ctrl-C and SIGTERM into a stop request; a second one ends the process. Create it before
/// any other thread starts, such as a store's, since threads inherit which signals they block.
class StopSignals {
 public:
  StopSignals();
  StopSignals(StopSignals&&) = delete;
  StopSignals& operator=(StopSignals&&) = delete;
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  [[nodiscard]] std::stop_token token() const { return source_.get_token(); }
  /// The signal's number, once a stop has been requested.
  [[nodiscard]] int received() const { return received_; }

 private:
  sigset_t signals_ = {};
  std::atomic<int> received_ = 0;
  std::atomic<bool> closing_ = false;
  std::stop_source source_;
  std::jthread waiter_;
};

}  // namespace cairn::cli
