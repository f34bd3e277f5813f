#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>

namespace cairn::crn {

/// Shares out work between the caller and a pool that starts on first use. Safe to share and nest.
class Workers {
 public:
  /// 0 means one thread for each core. If the system refuses some, the rest do the work.
  explicit Workers(std::size_t threads);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  Workers(Workers&&) = delete;
  Workers& operator=(Workers&&) = delete;
  ~Workers();

  [[nodiscard]] std::size_t threads() const { return threads_; }
  /// Runs task(0) to task(count - 1). The first exception stops the rest and is rethrown.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& task) const;

 private:
  struct Pool;
  std::size_t threads_;
  mutable std::mutex starting_;
  mutable std::unique_ptr<Pool> pool_;
};

}  // namespace cairn::crn
