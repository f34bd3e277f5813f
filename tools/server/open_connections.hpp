#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <stop_token>

namespace cairn::server {

/// The open connections and their deadlines. One sweep now and then is far cheaper than a timer
/// for each read and write.
class OpenConnections {
 public:
  using Clock = std::chrono::steady_clock;
  enum class Phase : std::uint8_t {
    idle,
    reading,
    reading_large_body,  ///< It holds a share of the budget for bodies.
    answering,           ///< Or waiting for its turn. The client is not the one who is slow.
    writing,
    closing
  };
  /// What others are waiting for. Those who hold it and do nothing get less time.
  struct Shortages {
    bool connections = false;
    bool body_bytes = false;
  };

  /// One connection's record. It must be destroyed before the socket closes.
  class Entry {
   public:
    Entry(OpenConnections& connections, int socket);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

    void begin(Phase phase);
    void note_bytes_received() { heard_.store(Clock::now(), std::memory_order_relaxed); }
    /// Whether a sweep has shut the socket down.
    [[nodiscard]] bool expired() const { return expired_; }
    /// Stops once a sweep finds that the client has gone without waiting for its answer.
    [[nodiscard]] std::stop_token abandoned() const { return abandoned_.get_token(); }

   private:
    friend class OpenConnections;

    OpenConnections* connections_;
    int socket_;
    std::list<Entry*>::iterator place_;
    std::atomic<Phase> phase_ = Phase::idle;
    std::atomic<Clock::time_point> since_ = Clock::now();
    std::atomic<Clock::time_point> heard_ = Clock::now();
    std::atomic<bool> expired_ = false;
    std::stop_source abandoned_;
  };

  explicit OpenConnections(Clock::duration patience) : patience_(patience) {}

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool draining() const { return draining_; }
  /// From now on, idle connections are closed, and slow clients get little more time.
  void drain() { draining_ = true; }
  /// Wakes each connection that is overdue, by shutting its socket down, and cancels the queries of
  /// clients that have left.
  void sweep(Shortages shortages);

 private:
  [[nodiscard]] Clock::duration patience_in(Phase phase, Shortages shortages) const;

  Clock::duration patience_;
  std::atomic<bool> draining_ = false;
  mutable std::mutex mutex_;
  std::list<Entry*> entries_;
};

}  // namespace cairn::server
