#pragma once

#include <cstdlib>
#include <filesystem>
#include <string_view>

namespace cairn::test {

/// Null unless the real rating sets are at hand; their tests are then skipped.
inline const char* data_folder() { return std::getenv("CAIRN_DATA"); }

inline std::filesystem::path data_file(std::string_view name) {
  return std::filesystem::path(data_folder()) / name;
}

}  // namespace cairn::test
