#pragma once

#include "tools/replica/replica.hpp"
#include "tools/server/call.hpp"
#include "tools/server/quotas.hpp"

#include <array>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <span>

namespace cairn::server {

/// Counts requests, and writes Prometheus's text format. No label holds anything a client sent.
class Metrics {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Metrics(std::span<const Route> routes) : routes_(routes), tallies_(routes.size() + 1) {}

  /// A `route` past the last stands for none.
  void count(std::size_t route, Status status, Clock::duration taken);
  [[nodiscard]] std::string text(const Stats& stats, std::size_t connections, const Quotas& quotas,
                                 const std::optional<replica::Status>& replica) const;

 private:
  static constexpr std::array bounds = {0.0001, 0.00025, 0.0005, 0.001, 0.0025,
                                        0.01,   0.05,    0.25,   1.0,   10.0};
  struct Tally {
    std::map<Status, std::uint64_t> statuses = {{Status::ok, 0}};
    std::array<std::uint64_t, bounds.size() + 1> buckets = {};
    double seconds = 0;
  };

  [[nodiscard]] std::string labels(std::size_t route) const;
  [[nodiscard]] std::string requests_text() const;

  std::span<const Route> routes_;
  mutable std::mutex mutex_;
  std::vector<Tally> tallies_;
};

}  // namespace cairn::server
