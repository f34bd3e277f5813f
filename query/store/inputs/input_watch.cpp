#include "query/store/inputs/input_watch.hpp"

#include <cairn/error.hpp>

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace cairn::query {
namespace {

Error cannot_wait() {
  return {ErrorKind::io, "cannot wait for input: " + std::generic_category().message(errno)};
}

}  // namespace

InputWatch::InputWatch(const std::stop_token& stop) : alarm_(::eventfd(0, EFD_CLOEXEC)) {
  if (alarm_ < 0) throw cannot_wait();
  on_stop_.emplace(stop, [this] { ::eventfd_write(alarm_, 1); });
}

InputWatch::~InputWatch() {
  on_stop_.reset();
  ::close(alarm_);
}

void InputWatch::wait(int descriptor) const { static_cast<void>(poll(descriptor, -1)); }

bool InputWatch::poll(int descriptor, int timeout) const {
  std::array watched = {pollfd{.fd = descriptor, .events = POLLIN, .revents = 0},
                        pollfd{.fd = alarm_, .events = POLLIN, .revents = 0}};
  while (true) {
    const int count = ::poll(watched.data(), watched.size(), timeout);
    if (count >= 0) return count > 0;
    if (errno != EINTR) throw cannot_wait();
  }
}

}  // namespace cairn::query
