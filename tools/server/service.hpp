#pragma once

#include "tools/server/metrics.hpp"
#include "tools/server/open_connections.hpp"
#include "tools/server/quotas.hpp"
#include "tools/server/router.hpp"
#include "tools/server/writes.hpp"

#include <mutex>
#include <stop_token>

namespace cairn::server {

/// Answers requests, whatever carried them. Safe to share between threads.
///
/// A request passes through read(), then waits for one unit of the quota that read() returned, then
/// passes through answer().
class Service {
 public:
  Service(Store& store, const Options& options, const OpenConnections& connections);

  [[nodiscard]] Call new_call() { return {.service = *this, .store = *store_}; }
  /// Fills in the call, and returns the quota that it needs, if any. Throws what it refuses.
  Quota* read(const Request& request, Call& call);
  /// A query is cancelled once it is `abandoned` or past its deadline. A fault is an answer too.
  Outcome answer(Call& call, const std::stop_token& abandoned);
  /// Counts the response in the metrics.
  void record(const Call& call, const Response& response);
  /// Tells the operator, unless it is the same fault as last time.
  void note_write_fault(const std::string& cause);

  [[nodiscard]] Quotas& quotas() { return quotas_; }
  [[nodiscard]] Writes& writes() { return writes_; }
  [[nodiscard]] std::string metrics() const;

 private:
  Outcome answer_query(Call& call, const std::stop_token& abandoned) const;

  Store* store_;
  const Options* options_;
  const OpenConnections* connections_;
  Router router_;
  Metrics metrics_{router_.routes()};
  Quotas quotas_;
  Writes writes_;
  std::mutex mutex_;
  std::string last_write_fault_;
};

}  // namespace cairn::server
