#pragma once

#include <string>
#include <string_view>

namespace cairn::server {

/// What a request's first line asks for.
struct RequestTarget {
  /// Set only by the absolute form, http://HOST/PATH, where it takes the place of the Host header.
  std::string_view host;
  std::string_view path_and_query;
};

RequestTarget split_target(std::string_view target);

/// Percent-encodes the characters that clients often leave raw although URLs forbid them, such as
/// the brackets of only[]=A and the signs of filter=price<20.
std::string with_escapes(std::string_view path_and_query);

}  // namespace cairn::server
