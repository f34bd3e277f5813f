#include "tools/server/router.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <boost/algorithm/string/split.hpp>
#include <boost/url/parse.hpp>

#include <algorithm>

namespace cairn::server {
namespace {

namespace json = wire::json;
namespace urls = boost::urls;
using Segments = std::vector<std::string>;

Segments split(std::string_view text, char separator) {
  Segments parts;
  return boost::split(parts, text, [&](char byte) { return byte == separator; });
}

bool is_placeholder(std::string_view segment) { return segment.starts_with('{'); }

bool matches(const Segments& pattern, const Segments& path) {
  return std::ranges::equal(pattern, path, [](const std::string& wanted, const std::string& given) {
    return is_placeholder(wanted) ? !given.empty() : wanted == given;
  });
}

void add_once(std::string_view name, json::value value, json::object& arguments) {
  json::value& held = arguments[name];
  if (!held.is_null() && held != value) {
    wire::refuse(fmt::format("\"{}\" is given twice", name));
  }
  held = std::move(value);
}

// Clients differ in whether they escape the commas of a list, so only the store can tell A,B from
// one id that holds a comma.
void add_ids(std::string_view name, const std::string& text, Call& call) {
  json::value& ids = call.arguments.get_object()[name];
  if (ids.is_null()) ids.emplace_array();
  const bool is_one =
      text.find(',') == std::string::npos || call.store.has_item(text) || call.store.has_user(text);
  for (const std::string& id : is_one ? Segments{text} : split(text, ',')) {
    ids.get_array().emplace_back(id);
  }
}

void add_query(const urls::url_view& url, Call& call) {
  for (const auto& parameter : url.encoded_params()) {
    if (parameter.key.empty()) continue;
    const urls::encoding_opts as_form(/*space_as_plus_=*/true);
    const std::string name = parameter.key.decode(as_form);
    const std::string text = parameter.value.decode(as_form);
    if (name == "exclude" || name == "only") {
      add_ids(name, text, call);
    } else {
      add_once(name, json::string(text), call.arguments.get_object());
    }
  }
}

void add_body(std::string_view text, Call& call) {
  if (text.empty()) return;
  json::value body = wire::parse_json(text);
  if (body.is_array()) {
    call.elements = std::move(body);
    return;
  }
  if (!body.is_object()) wire::refuse("expected a JSON object or array");
  for (auto& member : body.get_object()) {
    add_once(member.key(), std::move(member.value()), call.arguments.get_object());
  }
}

}  // namespace

Router::Router() {
  for (const auto& group : {query_routes(), write_routes(), store_routes()}) {
    routes_.insert(routes_.end(), group.begin(), group.end());
  }
  for (const Route& route : routes_) segments_.push_back(split(route.path.substr(1), '/'));
}

Outcome Router::dispatch(const Request& request, Call& call, std::size_t& route) const {
  const auto url = urls::parse_origin_form(request.target);
  if (!url) wire::refuse("the path or query has a character that must be percent-encoded");
  const Segments path(url->segments().begin(), url->segments().end());
  const std::string_view method = request.method == "HEAD" ? "GET" : request.method;

  std::vector<std::string_view> allowed;
  for (route = 0; route < routes_.size(); ++route) {
    if (!matches(segments_[route], path)) continue;
    if (routes_[route].method == method) break;
    allowed.push_back(routes_[route].method);
  }
  if (route == routes_.size()) {
    if (allowed.empty()) throw Refusal(Status::not_found, "there is no such path");
    const std::string methods = fmt::to_string(fmt::join(allowed, ", "));
    throw Refusal(Status::method_not_allowed, "this path takes " + methods,
                  fmt::format("Allow: {}\r\n", methods));
  }

  for (std::size_t at = 0; const std::string_view segment : segments_[route]) {
    const std::string& id = path[at++];
    if (is_placeholder(segment)) {
      call.arguments.get_object().emplace(segment.substr(1, segment.size() - 2), id);
    }
  }
  add_query(*url, call);
  add_body(request.body, call);
  if (call.elements.is_array() && !routes_[route].takes_array) {
    wire::refuse("expected a JSON object, not an array");
  }
  return routes_[route].answer(call);
}

}  // namespace cairn::server
