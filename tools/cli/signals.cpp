#include "tools/cli/signals.hpp"

#include <pthread.h>

#include <cstdlib>

namespace cairn::cli {

StopSignals::StopSignals() {
  sigemptyset(&signals_);
  sigaddset(&signals_, SIGINT);
  sigaddset(&signals_, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  waiter_ = std::jthread([this] {
    int number = 0;
    sigwait(&signals_, &number);
    received_ = number;
    source_.request_stop();
    if (!closing_) sigwait(&signals_, &number);
    if (!closing_) std::_Exit(exit_signal_base + number);
  });
}

// The waiting thread is blocked in sigwait, and only a signal lets it end.
StopSignals::~StopSignals() {
  closing_ = true;
  pthread_kill(waiter_.native_handle(), SIGINT);
}

}  // namespace cairn::cli
