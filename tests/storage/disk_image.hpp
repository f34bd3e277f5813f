#pragma once

#include "tests/support/text_files.hpp"

#include <map>

namespace cairn::test {

/// The bytes of a folder's files, by relative path.
using DiskImage = std::map<std::filesystem::path, std::string>;

inline DiskImage read_image(const std::filesystem::path& folder) {
  DiskImage image;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) image[entry.path().lexically_relative(folder)] = read_text(entry);
  }
  return image;
}

/// Replaces the folder.
inline void write_image(const DiskImage& image, const std::filesystem::path& folder) {
  std::filesystem::remove_all(folder);
  for (const auto& [name, bytes] : image) {
    std::filesystem::create_directories((folder / name).parent_path());
    write_text(folder / name, bytes);
  }
}

}  // namespace cairn::test
