#include "tools/bench/soak/meter.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <utility>

namespace cairn::soak {
namespace {

using std::chrono::nanoseconds;
using Seconds = std::chrono::duration<double>;

nanoseconds cpu_time(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

std::uint64_t resident_bytes() {
  std::uint64_t mapped_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

double megabytes(std::uint64_t bytes) { return static_cast<double>(bytes) / 1e6; }

std::string median_and_p99(std::vector<nanoseconds> times) {
  if (times.empty()) return fmt::format("{:>7}{:>7}", "-", "-");
  std::ranges::sort(times);
  const auto microseconds_at = [&](std::size_t percent) {
    return std::chrono::round<std::chrono::microseconds>(times[times.size() * percent / 100])
        .count();
  };
  return fmt::format("{:>7}{:>7}", microseconds_at(50), microseconds_at(99));
}

}  // namespace

void Latencies::time(const std::function<void()>& call) {
  const nanoseconds cpu_before = cpu_time(CLOCK_THREAD_CPUTIME_ID);
  const Clock::time_point before = Clock::now();
  call();
  elapsed_.push_back(Clock::now() - before);
  cpu_.push_back(cpu_time(CLOCK_THREAD_CPUTIME_ID) - cpu_before);
}

std::string Latencies::take_columns() {
  return median_and_p99(std::exchange(cpu_, {})) + median_and_p99(std::exchange(elapsed_, {}));
}

Meter::Meter(const Store& store, std::filesystem::path folder)
    : store_(&store), folder_(std::move(folder)), process_cpu_(cpu_time(CLOCK_PROCESS_CPUTIME_ID)) {
  fmt::print("{:>69}{:>14}{:>14}{:>14}\n", "query CPU", "query elapsed", "write CPU",
             "write elapsed");
  fmt::print("{:>7}{:>10}{:>8}{:>9}{:>6}{:>9}{:>6}", "seconds", "ratings", "RSS MB", "cache MB",
             "files", "disk MB", "cores");
  for (int pair = 0; pair < 4; ++pair) fmt::print("{:>7}{:>7}", "p50 µs", "p99 µs");
  fmt::print("\n");
}

void Meter::print_row() {
  const Clock::time_point now = Clock::now();
  const nanoseconds cpu = cpu_time(CLOCK_PROCESS_CPUTIME_ID);
  const double cores =
      Seconds(cpu - std::exchange(process_cpu_, cpu)) / (now - std::exchange(last_row_, now));
  const Stats stats = store_->stats();
  const auto files = std::distance(std::filesystem::directory_iterator(folder_), {});
  fmt::print("{:>7.1f}{:>10}{:>8.1f}{:>9.1f}{:>6}{:>9.1f}{:>6.2f}{}{}\n",
             Seconds(now - start_).count(), stats.ratings, megabytes(resident_bytes()),
             megabytes(stats.cache_bytes), files, megabytes(stats.disk_bytes), cores,
             queries.take_columns(), writes.take_columns());
  std::fflush(stdout);
}

}  // namespace cairn::soak
