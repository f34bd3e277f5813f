#pragma once

#include "tools/server/http.hpp"

#include <string_view>

namespace cairn::server {

/// Throws a Refusal unless the request may be served. It needs only the headers.
void guard(const Request& request, std::string_view token);

}  // namespace cairn::server
