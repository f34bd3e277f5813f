#pragma once

#include <string_view>

namespace cairn {

/// UTF-8 text without the byte-order mark that some Windows programs write at its start.
constexpr std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

}  // namespace cairn
