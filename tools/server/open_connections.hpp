#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <list>
#include <mutex>

namespace cairn::server {

/// The open connections and their deadlines. One sweep now and then is far cheaper than a timer
/// for each read and write.
class OpenConnections {
 public:
  using Clock = std::chrono::steady_clock;
  enum class Phase : std::uint8_t { idle, reading, answering, writing, closing };

  /// A connection's place in the connections. It must be given up before the socket closes.
  class Entry {
   public:
    Entry(OpenConnections& connections, int socket);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

    void begin(Phase phase);
    /// Whether a sweep has shut the socket down.
    [[nodiscard]] bool expired() const { return expired_; }

   private:
    friend class OpenConnections;

    OpenConnections* connections_;
    int socket_;
    std::list<Entry*>::iterator place_;
    std::atomic<Phase> phase_ = Phase::idle;
    std::atomic<Clock::time_point> since_ = Clock::now();
    std::atomic<bool> expired_ = false;
  };

  explicit OpenConnections(Clock::duration patience) : patience_(patience) {}

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool draining() const { return draining_; }
  /// From now on, idle connections are closed, and slow clients get little more time.
  void drain() { draining_ = true; }
  /// Wakes each connection that is overdue, by shutting its socket down.
  void sweep();

 private:
  Clock::duration patience_;
  std::atomic<bool> draining_ = false;
  mutable std::mutex mutex_;
  std::list<Entry*> entries_;
};

}  // namespace cairn::server
