#include "tools/server/guard.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/url/authority_view.hpp>

namespace cairn::server {
namespace {

namespace urls = boost::urls;

bool names_loopback(std::string_view host) {
  // HTTP/1.0 clients may send no Host. Browsers always do.
  if (host.empty()) return true;
  const auto authority = urls::parse_authority(host);
  if (!authority) return false;
  constexpr unsigned char loopback_net = 127;
  switch (authority->host_type()) {
    case urls::host_type::ipv4:
      return authority->host_ipv4_address().to_bytes()[0] == loopback_net;
    case urls::host_type::ipv6:
      return authority->host_ipv6_address().is_loopback();
    default:
      return boost::iequals(std::string_view(authority->encoded_host()), "localhost");
  }
}

// Takes the same time wherever the two differ.
bool is_token(std::string_view given, std::string_view token) {
  std::size_t difference = given.size() ^ token.size();
  for (std::size_t at = 0; at < given.size(); ++at) {
    difference |= static_cast<unsigned char>(given[at] ^ token[at % token.size()]);
  }
  return difference == 0;
}

void require_token(std::string_view authorization, std::string_view token) {
  constexpr std::string_view scheme = "Bearer ";
  if (boost::istarts_with(authorization, scheme) &&
      is_token(authorization.substr(scheme.size()), token)) {
    return;
  }
  throw Refusal(Status::unauthorized, "send the server's token as Authorization: Bearer TOKEN",
                "WWW-Authenticate: Bearer\r\n");
}

bool is_json(std::string_view content_type) {
  return boost::iequals(content_type.substr(0, content_type.find_first_of("; ")),
                        "application/json");
}

}  // namespace

void guard(const Request& request, std::string_view token) {
  // A browser sends one of these whenever a page, and not its address bar, makes the request.
  if (!request.origin.empty() || (!request.fetch_site.empty() && request.fetch_site != "none")) {
    throw Refusal(Status::forbidden, "requests from web pages are refused");
  }
  if (!token.empty()) {
    if (request.target.substr(0, request.target.find('?')) != "/healthz")
      require_token(request.authorization, token);
  } else if (!names_loopback(request.host)) {
    // A page can point its own name at 127.0.0.1, but cannot hide that name.
    throw Refusal(Status::forbidden, "with no token, Host must be localhost or a loopback address");
  }
  // No form can send this type, so even a browser too old to send Origin cannot write.
  if ((request.has_body || !request.content_type.empty()) && !is_json(request.content_type) &&
      request.method != "GET") {
    throw Refusal(Status::wrong_media_type, "send JSON, with Content-Type: application/json");
  }
}

}  // namespace cairn::server
