#pragma once

#include <cairn/store.hpp>

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace cairn::soak {

using Clock = std::chrono::steady_clock;

/// The times of one kind of call.
class Latencies {
 public:
  void time(const std::function<void()>& call);
  /// Four columns: the median and p99 of this thread's CPU time, then of elapsed time. Starts anew.
  std::string take_columns();

 private:
  std::vector<std::chrono::nanoseconds> cpu_;
  std::vector<std::chrono::nanoseconds> elapsed_;
};

/// Prints a table with a row for each interval.
class Meter {
 public:
  Meter(const Store& store, std::filesystem::path folder);

  void print_row();

  Latencies queries;
  Latencies writes;

 private:
  const Store* store_;
  std::filesystem::path folder_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_row_ = start_;
  std::chrono::nanoseconds process_cpu_;
};

}  // namespace cairn::soak
