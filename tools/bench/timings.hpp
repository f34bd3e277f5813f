#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <numeric>
#include <vector>

namespace cairn::bench {

/// The elapsed times of single calls, in microseconds.
class Timings {
 public:
  /// Returns this call's time.
  template <class Work>
  double time(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::micro> taken =
        std::chrono::steady_clock::now() - start;
    return micros_.emplace_back(taken.count());
  }

  [[nodiscard]] double mean() const {
    return std::reduce(micros_.begin(), micros_.end()) / static_cast<double>(micros_.size());
  }

  double percentile(std::size_t percent) {
    std::ranges::sort(micros_);
    return micros_[micros_.size() * percent / 100];
  }

  void report(benchmark::State& state) {
    state.counters["median_us"] = percentile(50);
    state.counters["p90_us"] = percentile(90);
    state.counters["p99_us"] = percentile(99);
  }

 private:
  std::vector<double> micros_;
};

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace cairn::bench
