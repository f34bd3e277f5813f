// What the store holds, and its upkeep.

#include "tools/server/openapi.hpp"
#include "tools/server/service.hpp"
#include "tools/wire/json_results.hpp"
#include "tools/wire/rules.hpp"
#include "tools/wire/update.hpp"

#include <cairn/options.hpp>

#include <algorithm>

namespace cairn::server {
namespace {

using wire::JsonWriter;
using wire::Members;

constexpr std::size_t usual_page = 1000;

struct Page {
  std::size_t offset = 0;
  std::size_t count = 0;
};

/// Must take the last of the members.
Page take_page(Members& members, std::size_t usual) {
  const auto count_of = [](const auto& value) {
    return options::parse_count(wire::text_of(value));
  };
  const Page page{members.take("offset", count_of).value_or(0),
                  members.take("n", count_of).value_or(usual)};
  members.finish();
  require_few("n", page.count);
  return page;
}

template <class Entry>
Response respond_page(std::string_view key, const std::vector<Entry>& all, Page page,
                      const auto& write_entry) {
  const auto rest = std::span(all).subspan(std::min(page.offset, all.size()));
  return respond([&](JsonWriter& json) {
    json.member("total", all.size()).key(key);
    json.objects(rest.first(std::min(page.count, rest.size())),
                 [&](const Entry& entry) { write_entry(entry, json); });
  });
}

Outcome ratings(Call& call, bool by_user) {
  Members members(call.arguments);
  const std::string id = members.require(by_user ? "user" : "item", wire::id_of);
  const Page page = take_page(members, max_count);
  const auto all = by_user ? call.store.ratings_by(id) : call.store.ratings_of(id);
  return respond_page("ratings", all, page, [](const Rating& rating, JsonWriter& json) {
    wire::write_members(rating, json);
  });
}

void write_entry(const CatalogEntry& entry, JsonWriter& json) { wire::write_members(entry, json); }

Outcome catalog(Call& call) {
  Members members(call.arguments);
  const Page page = take_page(members, usual_page);
  return respond_page("items", call.store.catalog(), page, write_entry);
}

Outcome catalog_entry(Call& call) {
  Members members(call.arguments);
  const std::string item = members.require("item", wire::id_of);
  members.finish();
  const auto entry = call.store.catalog_entry(item);
  if (!entry && !call.store.has_item(item)) throw Refusal(Status::not_found, "no such item");
  return respond([&](JsonWriter& json) { write_entry(entry.value_or(CatalogEntry{item}), json); });
}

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

Outcome health(Call& /*call*/) {
  return respond([](JsonWriter& json) { json.member("status", "ok"); });
}

Outcome openapi(Call& /*call*/) { return Response{.body = std::string(openapi_document())}; }

Outcome metrics(Call& call) {
  return Response{.body = call.service.metrics(), .content_type = "text/plain; version=0.0.4"};
}

}  // namespace

std::vector<Route> store_routes() {
  return {
      {"GET", "/v1/users/{user}/ratings", [](Call& call) { return ratings(call, true); }},
      {"GET", "/v1/items/{item}/ratings", [](Call& call) { return ratings(call, false); }},
      {"GET", "/v1/catalog", catalog},
      {"GET", "/v1/items/{item}", catalog_entry},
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
