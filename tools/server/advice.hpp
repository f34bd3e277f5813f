#pragma once

#include <cairn/error.hpp>

#include <string>

namespace cairn::server {

/// A remedy as an HTTP client can carry it out, or else as a job for whoever runs the server.
std::string advice_for(const Remedy& remedy);

}  // namespace cairn::server
