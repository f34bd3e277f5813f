#pragma once

#include <functional>
#include <optional>
#include <stop_token>

namespace cairn::query {

/// Waits for input in a way that another thread can interrupt.
class InputWatch {
 public:
  explicit InputWatch(const std::stop_token& stop);
  InputWatch(InputWatch&&) = delete;
  InputWatch& operator=(InputWatch&&) = delete;
  InputWatch(const InputWatch&) = delete;
  InputWatch& operator=(const InputWatch&) = delete;
  ~InputWatch();

  /// Whether a read would return at once, or a stop was requested.
  [[nodiscard]] bool ready(int descriptor) const { return poll(descriptor, 0); }
  /// Returns when that is so.
  void wait(int descriptor) const;

 private:
  [[nodiscard]] bool poll(int descriptor, int timeout) const;

  int alarm_;
  std::optional<std::stop_callback<std::function<void()>>> on_stop_;
};

}  // namespace cairn::query
