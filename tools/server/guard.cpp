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

void require_json(const Request& request) {
  if (request.has_body && !request.content_encoding.empty() &&
      !boost::iequals(request.content_encoding, "identity")) {
    throw Refusal(Status::wrong_media_type, "send the body uncompressed, with no Content-Encoding",
                  "Accept-Encoding: identity\r\n");
  }
  // Many clients call an empty POST a form. From a browser that is too old to send Origin it may
  // really be a page's form, and no form can claim to be JSON.
  const bool may_be_form =
      !request.content_type.empty() && request.user_agent.starts_with("Mozilla/");
  if ((request.has_body || may_be_form) && !is_json(request.content_type) &&
      request.method != "GET") {
    throw Refusal(Status::wrong_media_type, "send JSON, with Content-Type: application/json");
  }
}

}  // namespace

void guard(const Request& request, const Options& options, bool is_own_user) {
  // A browser sends one of these whenever a page, and not its address bar, makes the request.
  if (!request.origin.empty() || (!request.fetch_site.empty() && request.fetch_site != "none")) {
    throw Refusal(Status::forbidden, "requests from web pages are refused");
  }
  const std::string_view target = request.path_and_query;
  const bool is_open_to_all = target.substr(0, target.find('?')) == "/healthz";
  if (!options.token.empty()) {
    if (!is_open_to_all) require_token(request.authorization, options.token);
  } else if (!names_loopback(request.host)) {
    // A page can point its own name at 127.0.0.1, but cannot hide that name.
    throw Refusal(Status::forbidden, "with no token, Host must be localhost or a loopback address");
  } else if (!is_open_to_all && !options.any_user && !is_own_user) {
    throw Refusal(Status::forbidden,
                  "with no token, only the user who runs the server is answered; start it with a "
                  "token or with --any-user");
  }
  require_json(request);
}

}  // namespace cairn::server
