#include "tools/server/quota.hpp"

#include <utility>

namespace cairn::server {

Quota::Share Quota::try_take(std::size_t amount) {
  const std::lock_guard lock(mutex_);
  if (amount > free_ || !waiters_.empty()) return {};
  free_ -= amount;
  return {this, {amount}};
}

void Quota::take(std::size_t amount, std::function<void(Share)> granted) {
  {
    const std::lock_guard lock(mutex_);
    waiters_.push_back({amount, std::move(granted)});
  }
  give_back(0);
}

void Quota::give_back(std::size_t amount) {
  std::unique_lock lock(mutex_);
  free_ += amount;
  while (!waiters_.empty() && waiters_.front().amount <= free_) {
    const Waiter next = std::move(waiters_.front());
    waiters_.pop_front();
    free_ -= next.amount;
    lock.unlock();
    next.granted({this, {next.amount}});
    lock.lock();
  }
}

std::size_t Quota::taken() const {
  const std::lock_guard lock(mutex_);
  return total_ - free_;
}

std::size_t Quota::waiting() const {
  const std::lock_guard lock(mutex_);
  return waiters_.size();
}

}  // namespace cairn::server
