#pragma once

#include <string>
#include <string_view>

namespace cairn::report {

/// Text that HTML and SVG show as it is.
inline std::string escaped(std::string_view text) {
  std::string out;
  for (const char byte : text) {
    if (std::string_view("&<>\"'").find(byte) == std::string_view::npos) {
      out += byte;
    } else {
      out += "&#" + std::to_string(int{byte}) + ';';
    }
  }
  return out;
}

}  // namespace cairn::report
