#pragma once

#include <string_view>

namespace cairn::server {

/// The text of docs/openapi.json, which the build compiles in.
std::string_view openapi_document();

}  // namespace cairn::server
