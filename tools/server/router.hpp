#pragma once

#include "tools/server/call.hpp"

#include <span>

namespace cairn::server {

/// Finds a request's route, and gathers the arguments of its call.
class Router {
 public:
  Router();

  [[nodiscard]] std::span<const Route> routes() const { return routes_; }
  /// Sets `call.route` as soon as that is known, even if it then refuses the arguments.
  void read(const Request& request, Call& call) const;

 private:
  std::vector<Route> routes_;
  std::vector<std::vector<std::string>> segments_;
};

}  // namespace cairn::server
