#pragma once

#include "tools/server/http.hpp"
#include "tools/server/server.hpp"

namespace cairn::server {

/// Throws a Refusal unless the request may be served. It needs only the headers.
/// `is_own_user` says whether the client runs as the server's user or as root.
void guard(const Request& request, const Options& options, bool is_own_user);

}  // namespace cairn::server
