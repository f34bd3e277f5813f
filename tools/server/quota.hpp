#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

namespace cairn::server {

/// A limited amount of something, such as bytes or threads, that requests borrow in the order they
/// ask. A request that waits for it holds no thread. Safe to share between threads.
class Quota {
  struct GiveBack {
    std::size_t amount;
    void operator()(Quota* quota) const { quota->give_back(amount); }
  };

 public:
  /// An amount on loan, which goes back when this is destroyed or reset.
  using Share = std::unique_ptr<Quota, GiveBack>;

  explicit Quota(std::size_t total) : total_(total), free_(total) {}

  /// Null if the amount is not free, or if others are waiting.
  [[nodiscard]] Share try_take(std::size_t amount);
  /// Calls `granted` once the amount is free, on the thread that freed it. It must not block.
  void take(std::size_t amount, std::function<void(Share)> granted);
  [[nodiscard]] std::size_t taken() const;
  [[nodiscard]] std::size_t waiting() const;

 private:
  struct Waiter {
    std::size_t amount;
    std::function<void(Share)> granted;
  };

  void give_back(std::size_t amount);

  mutable std::mutex mutex_;
  std::size_t total_;
  std::size_t free_;
  std::deque<Waiter> waiters_;
};

}  // namespace cairn::server
