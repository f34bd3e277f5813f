#pragma once

#include "tools/server/call.hpp"

#include <span>

namespace cairn::server {

/// Finds a request's route, and gathers the arguments of its call.
class Router {
 public:
  Router();

  [[nodiscard]] std::span<const Route> routes() const { return routes_; }
  /// Sets `route` to a position in routes() as soon as that is known, even if it then throws.
  Outcome dispatch(const Request& request, Call& call, std::size_t& route) const;

 private:
  std::vector<Route> routes_;
  std::vector<std::vector<std::string>> segments_;
};

}  // namespace cairn::server
