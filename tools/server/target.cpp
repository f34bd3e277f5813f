#include "tools/server/target.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace cairn::server {

RequestTarget split_target(std::string_view target) {
  for (const std::string_view scheme : {"http://", "https://"}) {
    if (!boost::istarts_with(target, scheme)) continue;
    target.remove_prefix(scheme.size());
    const std::size_t end = std::min(target.find_first_of("/?"), target.size());
    return {target.substr(0, end), target.substr(end)};
  }
  return {{}, target};
}

std::string with_escapes(std::string_view path_and_query) {
  constexpr std::string_view forbidden = R"("<>[\]^`{|})";
  std::string escaped;
  for (const char character : path_and_query) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte > '~' || forbidden.find(character) != std::string_view::npos) {
      escaped += fmt::format("%{:02X}", byte);
    } else {
      escaped += character;
    }
  }
  return escaped;
}

}  // namespace cairn::server
