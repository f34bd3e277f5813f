#include "tools/cli/signals.hpp"

#include <pthread.h>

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
  });
}

// Wakes the waiter if no signal has.
StopSignals::~StopSignals() { pthread_kill(waiter_.native_handle(), SIGINT); }

}  // namespace cairn::cli
