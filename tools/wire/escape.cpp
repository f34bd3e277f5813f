#include "tools/wire/escape.hpp"

#include <fmt/format.h>
#include <boost/nowide/utf/utf.hpp>

#include <algorithm>

namespace cairn::wire {
namespace {

namespace utf = boost::nowide::utf;

bool is_plain(char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; }
bool is_broken(utf::code_point point) { return point == utf::illegal || point == utf::incomplete; }
bool is_control(utf::code_point point) { return point < 0x20 || (point >= 0x7F && point < 0xA0); }

/// Takes the first character off `text`, or only its first byte if that starts none.
utf::code_point take_character(std::string_view& text, std::string_view& bytes) {
  const char* end = text.data();
  const auto point = utf::utf_traits<char>::decode(end, text.data() + text.size());
  bytes = text.substr(0, is_broken(point) ? 1 : static_cast<std::size_t>(end - text.data()));
  text.remove_prefix(bytes.size());
  return point;
}

std::string escape_controls(std::string_view text, bool keep_lines) {
  std::string out;
  for (std::string_view bytes; !text.empty();) {
    const auto point = take_character(text, bytes);
    if (is_broken(point) || (is_control(point) && (point != '\n' || !keep_lines))) {
      for (const char byte : bytes)
        out += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    } else {
      out += bytes;
    }
  }
  return out;
}

}  // namespace

std::string printable(std::string_view text) { return escape_controls(text, false); }

std::string printable_lines(std::string_view text) { return escape_controls(text, true); }

void append_json(std::string_view text, std::string& out) {
  out += '"';
  const auto plain =
      static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
  out += text.substr(0, plain);
  text.remove_prefix(plain);
  for (std::string_view bytes; !text.empty();) {
    const auto point = take_character(text, bytes);
    if (is_broken(point)) {
      out += "\\ufffd";
    } else if (is_control(point)) {
      out += fmt::format("\\u{:04x}", point);
    } else {
      if (point == '"' || point == '\\') out += '\\';
      out += bytes;
    }
  }
  out += '"';
}

}  // namespace cairn::wire
