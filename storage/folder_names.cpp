#include "storage/folder_names.hpp"

#include <algorithm>
#include <string_view>

namespace cairn::storage {
namespace {

constexpr std::string_view descriptors = "/proc/self/fd/";

}  // namespace

std::filesystem::path path_through(int descriptor) {
  return std::string(descriptors) + std::to_string(descriptor);
}

std::string with_folder_names(std::string text) {
  for (std::size_t start = text.find(descriptors); start != std::string::npos;
       start = text.find(descriptors, start + 1)) {
    const std::size_t end =
        std::min(text.find_first_not_of("0123456789", start + descriptors.size()), text.size());
    std::error_code unknown;
    const auto name = std::filesystem::read_symlink(text.substr(start, end - start), unknown);
    if (!unknown) text.replace(start, end - start, name.string());
  }
  return text;
}

}  // namespace cairn::storage
