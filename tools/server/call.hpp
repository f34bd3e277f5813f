#pragma once

#include "tools/server/http.hpp"
#include "tools/wire/json_reader.hpp"
#include "tools/wire/json_writer.hpp"

#include <cairn/store.hpp>

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::server {

class Service;
struct Route;

/// The most results, peers or pairs that one call may ask for.
inline constexpr std::size_t max_count = 10'000;

/// A request, as the arguments of its route.
struct Call {
  Service& service;
  Store& store;
  /// Null until it is known.
  const Route* route = nullptr;
  /// The ids in the path, the query string, and the body's members if it is an object.
  wire::json::value arguments = wire::json::object();
  /// The body, if it is an array.
  wire::json::value elements = {};
  /// Empty if the client sent none.
  std::string idempotency_key = {};
  std::chrono::steady_clock::time_point arrived = std::chrono::steady_clock::now();
};

/// Decides which of the server's quotas a call waits for.
enum class Work : std::uint8_t {
  query,  ///< Has a deadline, and is cancelled if its client leaves.
  write,
  upkeep,  ///< Runs to its end. A second one is refused meanwhile.
  status,  ///< Never waits, so that a busy server can still be watched.
};

struct Route {
  std::string_view method;
  /// A segment such as {user} matches any id, and becomes an argument of that name.
  std::string_view path;
  Outcome (*answer)(Call& call);
  Work work = Work::query;
  bool takes_array = false;
};

// Each group of routes has a file of its own. docs/openapi.json describes them all.
std::vector<Route> query_routes();
std::vector<Route> write_routes();
std::vector<Route> content_routes();
std::vector<Route> store_routes();

inline void require_few(std::string_view what, std::size_t count) {
  if (count <= max_count) return;
  wire::refuse(std::string(what) + " may be at most " + std::to_string(max_count));
}

/// A JSON object.
Response respond(const auto& write_members) {
  Response response;
  wire::JsonWriter json(response.body);
  json.object([&] { write_members(json); });
  return response;
}

}  // namespace cairn::server
