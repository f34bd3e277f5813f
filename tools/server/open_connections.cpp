#include "tools/server/open_connections.hpp"

#include <sys/socket.h>

#include <algorithm>

namespace cairn::server {
namespace {

constexpr OpenConnections::Clock::duration draining_patience = std::chrono::seconds(5);
// A client that is sending one request after another gets to hear "Connection: close".
constexpr OpenConnections::Clock::duration draining_idle = std::chrono::milliseconds(100);
constexpr OpenConnections::Clock::duration closing_patience = std::chrono::seconds(1);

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
  since_.store(Clock::now(), std::memory_order_relaxed);
  phase_.store(phase, std::memory_order_release);
}

std::size_t OpenConnections::size() const {
  const std::lock_guard lock(mutex_);
  return entries_.size();
}

void OpenConnections::sweep() {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  for (Entry* entry : entries_) {
    const Phase phase = entry->phase_;
    Clock::duration patience = draining_ ? std::min(patience_, draining_patience) : patience_;
    if (draining_ && phase == Phase::idle) patience = draining_idle;
    if (phase == Phase::closing) patience = closing_patience;
    if (phase == Phase::answering || now - entry->since_.load() < patience) continue;
    entry->expired_ = true;
    // A reader can still be told why.
    ::shutdown(entry->socket_, phase == Phase::writing ? SHUT_RDWR : SHUT_RD);
  }
}

}  // namespace cairn::server
