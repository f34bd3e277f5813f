#pragma once

#include <cairn/store.hpp>

#include <chrono>
#include <cstddef>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

namespace cairn::server {

struct Options {
  std::string listen = "127.0.0.1:7416";
  /// If set, every call but /healthz must carry it. Without one, only loopback is served.
  std::string token = {};
  /// Without a token, serves every user of this machine, and not only the server's own and root.
  bool any_user = false;
  /// For queries. 0 means one for each core.
  std::size_t threads = 0;
  std::size_t max_connections = 512;
  std::size_t max_body_bytes = std::size_t{4} << 20U;
  /// How long a client may be silent, and then take to send a request or to read its answer.
  std::chrono::seconds idle{30};
  /// How long a query may wait and run before it is cancelled.
  std::chrono::seconds query_time{60};

  /// NATS servers. If set, the store is a replica of `stream`.
  std::string follow = {};
  std::string stream = "CAIRN";

  /// Learns, from any thread, what an operator should know.
  std::function<void(std::string_view message)> note;
};

/// Answers HTTP until `stop`, then finishes the requests that it has begun.
void serve(Store& store, const Options& options, const std::stop_token& stop);

}  // namespace cairn::server
