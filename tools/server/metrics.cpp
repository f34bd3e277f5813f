#include "tools/server/metrics.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cairn::server {
namespace {

std::string heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP cairn_{0} {1}\n# TYPE cairn_{0} {2}\n", name, help, type);
}

std::string figure(std::string_view name, std::uint64_t value, std::string_view help) {
  return heading(name, name.ends_with("_total") ? "counter" : "gauge", help) +
         fmt::format("cairn_{} {}\n", name, value);
}

}  // namespace

void Metrics::count(std::size_t route, Status status, Clock::duration taken) {
  const double seconds = std::chrono::duration<double>(taken).count();
  const auto bucket = std::ranges::lower_bound(bounds, seconds) - bounds.begin();
  const std::lock_guard lock(mutex_);
  Tally& tally = tallies_[route];
  ++tally.statuses[status];
  ++tally.buckets[static_cast<std::size_t>(bucket)];
  tally.seconds += seconds;
}

std::string Metrics::labels(std::size_t route) const {
  if (route == routes_.size()) return R"(method="",route="")";
  return fmt::format(R"(method="{}",route="{}")", routes_[route].method, routes_[route].path);
}

std::string Metrics::requests_text() const {
  std::string counts = heading("requests_total", "counter", "Requests answered.");
  std::string times = heading("request_seconds", "histogram", "From a request to its answer.");
  const std::lock_guard lock(mutex_);
  for (std::size_t route = 0; route < tallies_.size(); ++route) {
    const Tally& tally = tallies_[route];
    const std::string which = labels(route);
    for (const auto& [status, count] : tally.statuses) {
      counts += fmt::format("cairn_requests_total{{{},status=\"{}\"}} {}\n", which,
                            static_cast<unsigned>(status), count);
    }
    if (tally.buckets == Tally().buckets) continue;
    std::uint64_t within = 0;
    for (std::size_t at = 0; at < tally.buckets.size(); ++at) {
      within += tally.buckets[at];
      times += fmt::format("cairn_request_seconds_bucket{{{},le=\"{}\"}} {}\n", which,
                           at < bounds.size() ? fmt::to_string(bounds[at]) : "+Inf", within);
    }
    times += fmt::format("cairn_request_seconds_sum{{{}}} {}\n", which, tally.seconds);
    times += fmt::format("cairn_request_seconds_count{{{}}} {}\n", which, within);
  }
  return counts + times;
}

std::string Metrics::text(const Stats& stats, std::size_t connections, const Quotas& quotas,
                          const std::optional<replica::Status>& replica) const {
  std::string text =
      requests_text() + figure("connections", connections, "Open connections.") +
      figure("body_bytes", quotas.body_bytes.taken(), "Size of the large bodies being handled.") +
      figure("waiting_queries", quotas.plain_queries.waiting() + quotas.custom_queries.waiting(),
             "Queries that are waiting for a thread.") +
      figure("users", stats.users, "Users with a rating.") +
      figure("items", stats.items, "Items with a rating.") +
      figure("ratings", stats.ratings, "Stored ratings.") +
      figure("disk_bytes", stats.disk_bytes, "Size of the store's files.") +
      figure("cache_bytes", stats.cache_bytes, "Size of the cached nodes.");
  if (!replica) return text;
  return text + figure("replica_position", replica->position, "The last sequence applied.") +
         figure("replica_lag", replica->lag, "Messages in the stream that are not yet applied.") +
         figure("replica_set_aside_total", replica->set_aside, "Malformed or refused messages.") +
         figure("replica_connected", replica->connected ? 1 : 0, "Whether NATS can be reached.");
}

}  // namespace cairn::server
