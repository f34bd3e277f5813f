#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace cairn::bench {

/// The mean bytes of cached rows and lists that a complete search for one of the users reads.
double mean_arc_bytes(const std::filesystem::path& store, const std::vector<std::string>& users);

/// What a cache of that budget holds once every node has been read.
std::size_t cached_bytes(const std::filesystem::path& store, std::size_t budget);

}  // namespace cairn::bench
