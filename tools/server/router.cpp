#include "tools/server/router.hpp"

#include "tools/server/target.hpp"

#include <cairn/options.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <boost/algorithm/string/predicate.hpp>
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

json::array& list_named(std::string_view name, json::object& arguments) {
  json::value& list = arguments[name];
  if (list.is_null()) list.emplace_array();
  if (!list.is_array()) wire::refuse(fmt::format("\"{}\" is given twice", name));
  return list.get_array();
}

// Commas separate ids. A comma that is escaped, or is followed by a space, may instead be part of
// one id, but some clients escape every comma. Such a value stands for itself and for its parts.
void add_ids(const std::string& text, std::string_view as_sent, json::array& ids) {
  for (const std::string& id : split(text, ',')) ids.emplace_back(id);
  if (boost::icontains(as_sent, "%2C") || boost::contains(text, ", ")) ids.emplace_back(text);
}

void add_query(const urls::url_view& url, json::object& arguments) {
  for (const auto& parameter : url.encoded_params()) {
    if (parameter.key.empty()) continue;
    const urls::encoding_opts as_form(/*space_as_plus_=*/true);
    const std::string name = parameter.key.decode(as_form);
    const std::string text = parameter.value.decode(as_form);
    const auto* const option = options::find(options::list_options(), name);
    if (name.ends_with("[]")) {
      list_named(name.substr(0, name.size() - 2), arguments).emplace_back(text);
    } else if (option != nullptr && option->type == options::Type::repeated) {
      list_named(name, arguments).emplace_back(text);
    } else if (option != nullptr && option->type == options::Type::list) {
      add_ids(text, parameter.value, list_named(name, arguments));
    } else {
      add_once(name, json::string(text), arguments);
    }
  }
}

// The header's specification puts the key in quotes, and most clients do not.
std::string_view unquoted(std::string_view key) {
  const bool is_quoted = key.size() > 2 && key.starts_with('"') && key.ends_with('"');
  return is_quoted ? key.substr(1, key.size() - 2) : key;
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
  for (const auto& group : {query_routes(), write_routes(), content_routes(), store_routes()}) {
    routes_.insert(routes_.end(), group.begin(), group.end());
  }
  for (const Route& route : routes_) segments_.push_back(split(route.path.substr(1), '/'));
}

void Router::read(const Request& request, Call& call) const {
  const std::string target = with_escapes(request.path_and_query);
  const auto url = urls::parse_origin_form(target);
  if (!url) wire::refuse("the path or query has a character that must be percent-encoded");
  const Segments path(url->segments().begin(), url->segments().end());
  const std::string_view method = request.method == "HEAD" ? "GET" : request.method;

  std::vector<std::string_view> allowed;
  std::size_t route = 0;
  for (; route < routes_.size(); ++route) {
    if (!matches(segments_[route], path)) continue;
    if (routes_[route].method == method) break;
    allowed.push_back(routes_[route].method);
    if (allowed.back() == "GET") allowed.emplace_back("HEAD");
  }
  if (route == routes_.size()) {
    if (allowed.empty()) throw Refusal(Status::not_found, "there is no such path");
    const std::string methods = fmt::to_string(fmt::join(allowed, ", "));
    throw Refusal(Status::method_not_allowed, "this path takes " + methods,
                  fmt::format("Allow: {}\r\n", methods));
  }
  call.route = &routes_[route];

  for (std::size_t at = 0; const std::string_view segment : segments_[route]) {
    const std::string& id = path[at++];
    if (is_placeholder(segment)) {
      call.arguments.get_object().emplace(segment.substr(1, segment.size() - 2), id);
    }
  }
  call.idempotency_key = unquoted(request.idempotency_key);
  add_query(*url, call.arguments.get_object());
  add_body(request.body, call);
  if (call.elements.is_array() && !routes_[route].takes_array) {
    wire::refuse("expected a JSON object, not an array");
  }
}

}  // namespace cairn::server
