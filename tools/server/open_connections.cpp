#include "tools/server/open_connections.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>

namespace cairn::server {
namespace {

using Duration = OpenConnections::Clock::duration;

constexpr Duration draining_patience = std::chrono::seconds(5);
// A client that is sending one request after another gets to hear "Connection: close".
constexpr Duration draining_idle = std::chrono::milliseconds(100);
constexpr Duration closing_patience = std::chrono::seconds(1);
constexpr Duration crowded_closing_patience = std::chrono::milliseconds(50);
// How long a large body may stop arriving while others wait for its share of the budget.
constexpr Duration crowded_silence = std::chrono::seconds(2);
// Some clients shut their sending side and still wait. Most answers reach them within this time.
constexpr Duration quick_answer = std::chrono::milliseconds(100);

bool has_hung_up(int socket) {
  pollfd watched = {.fd = socket, .events = POLLRDHUP, .revents = 0};
  return ::poll(&watched, 1, 0) > 0;
}

}  // namespace

OpenConnections::Entry::Entry(OpenConnections& connections, int socket)
    : connections_(&connections), socket_(socket) {
  const std::lock_guard lock(connections.mutex_);
  place_ = connections.entries_.insert(connections.entries_.end(), this);
}

OpenConnections::Entry::~Entry() {
  const std::lock_guard lock(connections_->mutex_);
  connections_->entries_.erase(place_);
}

void OpenConnections::Entry::begin(Phase phase) {
  const Clock::time_point now = Clock::now();
  since_.store(now, std::memory_order_relaxed);
  heard_.store(now, std::memory_order_relaxed);
  phase_.store(phase, std::memory_order_release);
}

std::size_t OpenConnections::size() const {
  const std::lock_guard lock(mutex_);
  return entries_.size();
}

Duration OpenConnections::patience_in(Phase phase, Shortages shortages) const {
  if (phase == Phase::closing) {
    return shortages.connections ? crowded_closing_patience : closing_patience;
  }
  if (!draining_) return patience_;
  return phase == Phase::idle ? draining_idle : std::min(patience_, draining_patience);
}

void OpenConnections::sweep(Shortages shortages) {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  for (Entry* entry : entries_) {
    const Phase phase = entry->phase_;
    const Duration spent = now - entry->since_.load();
    if (phase == Phase::answering) {
      if (spent > quick_answer && has_hung_up(entry->socket_)) entry->abandoned_.request_stop();
      continue;
    }
    const bool blocks_others = shortages.body_bytes && phase == Phase::reading_large_body &&
                               now - entry->heard_.load() > crowded_silence;
    if (spent < patience_in(phase, shortages) && !blocks_others) continue;
    entry->expired_ = true;
    // A reader can still be told why.
    ::shutdown(entry->socket_, phase == Phase::writing ? SHUT_RDWR : SHUT_RD);
  }
}

}  // namespace cairn::server
