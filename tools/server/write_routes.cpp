// Every write becomes a message of tools/wire, so a store and a stream take the same thing.

#include "tools/server/service.hpp"
#include "tools/wire/rules.hpp"

namespace cairn::server {
namespace {

namespace json = wire::json;

json::value& message_of(Call& call) {
  if (!call.elements.is_array()) return call.arguments;
  wire::Members(call.arguments).finish();
  return call.elements;
}

void set_op(std::string_view op, json::value& change) {
  // What is not an object is refused later, with its place.
  if (!change.is_object()) return;
  const auto& [member, is_new] = change.get_object().emplace("op", op);
  if (!is_new && member->value() != json::string(op)) {
    wire::refuse("this path makes only the change \"" + std::string(op) + "\"; see /v1/changes");
  }
}

Outcome send(std::string_view op, Call& call) {
  json::value& message = message_of(call);
  if (message.is_array()) {
    for (json::value& change : message.get_array()) set_op(op, change);
  }
  set_op(op, message);
  return call.service.writes().send(message, call.idempotency_key);
}

Outcome changes(Call& call) {
  return call.service.writes().send(message_of(call), call.idempotency_key);
}
Outcome rate(Call& call) { return send("rate", call); }
Outcome unrate(Call& call) { return send("unrate", call); }
Outcome forget(Call& call) { return send("forget", call); }
Outcome merge(Call& call) { return send("merge", call); }
Outcome describe(Call& call) { return send("describe", call); }
Outcome hide(Call& call) { return send("hide", call); }
Outcome unhide(Call& call) { return send("unhide", call); }
Outcome save_list(Call& call) { return send("save-list", call); }
Outcome delete_list(Call& call) { return send("delete-list", call); }

Outcome save_settings(Call& call) {
  wire::Members members(call.arguments);
  const auto [lists, ratings, next] = wire::take_settings(members);
  for (const auto& rule : {lists, ratings, next})
    require_few("k", rule.value_or(Rule()).k.value_or(0));
  return send("settings", call);
}

Outcome reset_settings(Call& call) {
  wire::Members(call.arguments).finish();
  return save_settings(call);
}

}  // namespace

std::vector<Route> write_routes() {
  constexpr bool takes_array = true;
  return {
      {"POST", "/v1/changes", changes, Work::write, takes_array},
      {"POST", "/v1/ratings", rate, Work::write, takes_array},
      {"PUT", "/v1/users/{user}/ratings/{item}", rate, Work::write},
      {"DELETE", "/v1/users/{user}/ratings/{item}", unrate, Work::write},
      {"DELETE", "/v1/users/{user}", forget, Work::write},
      {"DELETE", "/v1/items/{item}", forget, Work::write},
      {"POST", "/v1/users/{user}/merge", merge, Work::write},
      {"POST", "/v1/items/{item}/merge", merge, Work::write},
      {"POST", "/v1/catalog", describe, Work::write, takes_array},
      {"PUT", "/v1/items/{item}", describe, Work::write},
      {"PATCH", "/v1/items/{item}", describe, Work::write},
      {"PUT", "/v1/items/{item}/hidden", hide, Work::write},
      {"DELETE", "/v1/items/{item}/hidden", unhide, Work::write},
      {"PUT", "/v1/saved/{name}", save_list, Work::write},
      {"DELETE", "/v1/saved/{name}", delete_list, Work::write},
      {"PUT", "/v1/settings", save_settings, Work::write},
      {"DELETE", "/v1/settings", reset_settings, Work::write},
  };
}

}  // namespace cairn::server
