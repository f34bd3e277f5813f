#pragma once

#include "tools/server/quota.hpp"
#include "tools/server/server.hpp"

#include <algorithm>
#include <thread>

namespace cairn::server {

/// What requests may use at once.
///
/// A request is answered on the thread that read it, since handing it over would cost as much as a
/// quick query does. The event loop has more threads than all the kinds of work may hold together.
/// So however slow one kind is, the others go on, and a thread is always free to accept connections
/// and to notice clients that have left.
class Quotas {
 public:
  explicit Quotas(const Options& options)
      : query_threads_(std::max<std::size_t>(
            options.threads != 0 ? options.threads : std::thread::hardware_concurrency(),
            least_query_threads)),
        body_bytes(largest_bodies * options.max_body_bytes),
        plain_queries(query_threads_),
        custom_queries(query_threads_) {}

  [[nodiscard]] std::size_t loop_threads() const {
    return (2 * query_threads_) + write_threads + upkeep_threads + 1;
  }

  /// A body may grow to this size before it counts against `body_bytes`.
  static constexpr std::size_t small_body_bytes = std::size_t{64} << 10U;

 private:
  static constexpr std::size_t largest_bodies = 3;
  static constexpr std::size_t least_query_threads = 3;
  static constexpr std::size_t write_threads = 2;
  static constexpr std::size_t upkeep_threads = 1;

  std::size_t query_threads_;

 public:
  /// Held from when a large body starts to arrive until its request has been answered.
  Quota body_bytes;
  /// Queries that use the store's own settings, and so cost what the operator expects.
  Quota plain_queries;
  /// Queries that choose their own rule, which can make them as slow as they like.
  Quota custom_queries;
  /// A write holds a thread while it is checked and while the store's queue is full.
  Quota writes{write_threads};
  Quota upkeep{upkeep_threads};
};

}  // namespace cairn::server
