#pragma once

#include <filesystem>
#include <string>

/// A writer reaches its folder through a descriptor, because a name can come to mean another
/// folder.
namespace cairn::storage {

/// A path that leads to the open folder whatever happens to its name, for libraries that take
/// paths.
std::filesystem::path path_through(int descriptor);

/// Replaces each such path in a message with the folder's name.
std::string with_folder_names(std::string text);

}  // namespace cairn::storage
