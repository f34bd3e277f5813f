#pragma once

#include "tools/server/metrics.hpp"
#include "tools/server/open_connections.hpp"
#include "tools/server/router.hpp"
#include "tools/server/writes.hpp"

#include <mutex>

namespace cairn::server {

/// Answers requests, whatever carried them. Safe to share between threads.
class Service {
 public:
  Service(Store& store, const Options& options, const OpenConnections& connections);

  /// A fault is an answer too.
  Outcome answer(const Request& request);
  /// For a request that was refused before it could be read.
  void count_unrouted(Status status) { metrics_.count(router_.routes().size(), status, {}); }

  [[nodiscard]] Writes& writes() { return writes_; }
  [[nodiscard]] std::string metrics() const;
  /// Lets one long job run at a time, and refuses a second.
  [[nodiscard]] std::unique_lock<std::mutex> begin_upkeep();

 private:
  void record(std::size_t route, const Response& response, Metrics::Clock::time_point start);

  Store* store_;
  const Options* options_;
  const OpenConnections* connections_;
  Router router_;
  Metrics metrics_{router_.routes()};
  std::mutex upkeep_;
  Writes writes_;
};

}  // namespace cairn::server
