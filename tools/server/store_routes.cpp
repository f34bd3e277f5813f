// The store's state, and its upkeep.

#include "tools/server/openapi.hpp"
#include "tools/server/service.hpp"
#include "tools/wire/json_results.hpp"
#include "tools/wire/rules.hpp"
#include "tools/wire/update.hpp"

#include <cairn/options.hpp>

namespace cairn::server {
namespace {

using wire::JsonWriter;
using wire::Members;

Outcome stats(Call& call) {
  Members(call.arguments).finish();
  const Stats counts = call.store.stats();
  return respond([&](JsonWriter& json) {
    wire::write_members(counts, json);
    json.member("scale", call.store.scale().to_string());
  });
}

Outcome settings(Call& call) {
  Members(call.arguments).finish();
  return respond([&](JsonWriter& json) { wire::write_settings(call.store.settings(), json); });
}

Outcome compact(Call& call) {
  Members(call.arguments).finish();
  call.store.compact();
  return respond(
      [&](JsonWriter& json) { json.member("disk_bytes", call.store.stats().disk_bytes); });
}

// These two write to the store directly, and so would set a replica apart from the others.
void refuse_on_replica(Call& call) {
  if (call.service.writes().status()) wire::refuse("a replica cannot expire ratings");
}

Outcome expire(Call& call) {
  Members members(call.arguments);
  const Time before = members.require("before", wire::time_of);
  members.finish();
  refuse_on_replica(call);
  const std::uint64_t expired = call.store.expire(before);
  return respond([&](JsonWriter& json) { json.member("expired", expired); });
}

Outcome retention(Call& call) {
  Members(call.arguments).finish();
  return respond(
      [&](JsonWriter& json) { json.key("days").raw(wire::as_json(call.store.retention())); });
}

Outcome set_retention(Call& call, bool turns_off) {
  Members members(call.arguments);
  std::optional<std::size_t> days;
  if (!turns_off) {
    days = members.require(
        "days", [](const auto& value) { return options::parse_count(wire::text_of(value), 1); });
  }
  members.finish();
  refuse_on_replica(call);
  const std::uint64_t expired = call.store.set_retention(days);
  return respond([&](JsonWriter& json) { json.member("expired", expired); });
}

Outcome precompute(Call& call) {
  Members members(call.arguments);
  const Rule rule = wire::take_rule(members);
  members.finish();
  require_few("k", rule.k.value_or(0));
  const ModelSummary model = call.store.precompute(rule);
  return respond([&](JsonWriter& json) { wire::write_members(model, json); });
}

Outcome health(Call& call) {
  if (const auto fault = call.store.write_fault()) {
    // The cause may name the store's folder, and this path needs no token.
    call.service.note_write_fault(fault->what());
    return refusal(Status::unavailable, "writes cannot be made; the server's log says why");
  }
  return respond([](JsonWriter& json) { json.member("status", "ok"); });
}

Outcome openapi(Call& /*call*/) { return Response{.body = std::string(openapi_document())}; }

Outcome metrics(Call& call) {
  return Response{.body = call.service.metrics(), .content_type = "text/plain; version=0.0.4"};
}

}  // namespace

std::vector<Route> store_routes() {
  return {
      {"GET", "/v1/stats", stats},
      {"GET", "/v1/settings", settings},
      {"POST", "/v1/expire", expire, Work::upkeep},
      {"GET", "/v1/retention", retention},
      {"PUT", "/v1/retention", [](Call& call) { return set_retention(call, false); }, Work::upkeep},
      {"DELETE", "/v1/retention", [](Call& call) { return set_retention(call, true); },
       Work::upkeep},
      {"POST", "/v1/compact", compact, Work::upkeep},
      {"POST", "/v1/precompute", precompute, Work::upkeep},
      {"GET", "/healthz", health, Work::status},
      {"GET", "/openapi.json", openapi, Work::status},
      {"GET", "/metrics", metrics, Work::status},
  };
}

}  // namespace cairn::server
