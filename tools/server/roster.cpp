#include "tools/server/roster.hpp"

#include <sys/socket.h>

#include <algorithm>

namespace cairn::server {
namespace {

constexpr Roster::Clock::duration draining_patience = std::chrono::seconds(5);
// A client that is sending one request after another gets to hear "Connection: close".
constexpr Roster::Clock::duration draining_idle = std::chrono::milliseconds(100);
constexpr Roster::Clock::duration closing_patience = std::chrono::seconds(1);

}  // namespace

Roster::Entry::Entry(Roster& roster, int socket) : roster_(&roster), socket_(socket) {
  const std::lock_guard lock(roster.mutex_);
  place_ = roster.entries_.insert(roster.entries_.end(), this);
}

Roster::Entry::~Entry() {
  const std::lock_guard lock(roster_->mutex_);
  roster_->entries_.erase(place_);
}

void Roster::Entry::begin(Phase phase) {
  since_.store(Clock::now(), std::memory_order_relaxed);
  phase_.store(phase, std::memory_order_release);
}

std::size_t Roster::size() const {
  const std::lock_guard lock(mutex_);
  return entries_.size();
}

void Roster::sweep() {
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
