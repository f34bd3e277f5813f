// What the store holds: ratings, the catalogue and the saved lists.

#include "tools/server/call.hpp"
#include "tools/wire/json_results.hpp"

namespace cairn::server {
namespace {

using wire::JsonWriter;
using wire::Members;

/// Must take the last of the members.
PageOptions take_page(Members& members, std::size_t usual_count) {
  const auto count =
      members.take("n", [](const auto& n) { return options::parse_count(wire::text_of(n)); });
  PageOptions page = wire::take_options(options::page_options(), members);
  members.finish();
  page.count = count.value_or(usual_count);
  require_few("n", page.count);
  return page;
}

template <class Entry>
Response respond_page(std::string_view key, const Page<Entry>& page) {
  return respond([&](JsonWriter& json) {
    json.member("total", page.total);
    if (page.next) json.member("next", *page.next);
    wire::write_json(page.entries, json.key(key));
  });
}

Outcome ratings_by(Call& call) {
  Members members(call.arguments);
  const std::string user = members.require("user", wire::id_of);
  return respond_page("ratings", call.store.ratings_by_page(user, take_page(members, max_count)));
}

Outcome ratings_of(Call& call) {
  Members members(call.arguments);
  const std::string item = members.require("item", wire::id_of);
  return respond_page("ratings", call.store.ratings_of_page(item, take_page(members, max_count)));
}

Outcome catalog(Call& call) {
  Members members(call.arguments);
  return respond_page("items", call.store.catalog_page(take_page(members, PageOptions().count)));
}

Outcome catalog_entry(Call& call) {
  Members members(call.arguments);
  const std::string item = members.require("item", wire::id_of);
  members.finish();
  const auto entry = call.store.catalog_entry(item);
  if (!entry && !call.store.has_item(item)) throw Refusal(Status::not_found, "no such item");
  return Response{.body = wire::as_json(entry.value_or(CatalogEntry{item}))};
}

Outcome saved_lists(Call& call) {
  Members(call.arguments).finish();
  return Response{.body = wire::as_json(call.store.saved_lists())};
}

Outcome saved_list(Call& call) {
  Members members(call.arguments);
  const std::string name = members.require("name", wire::id_of);
  members.finish();
  const auto lists = call.store.saved_lists();
  if (!lists.contains(name)) throw Refusal(Status::not_found, "no list is saved under that name");
  return Response{.body = wire::as_json(lists.at(name))};
}

}  // namespace

std::vector<Route> content_routes() {
  return {
      {"GET", "/v1/users/{user}/ratings", ratings_by},
      {"GET", "/v1/items/{item}/ratings", ratings_of},
      {"GET", "/v1/catalog", catalog},
      {"GET", "/v1/items/{item}", catalog_entry},
      {"GET", "/v1/saved", saved_lists},
      {"GET", "/v1/saved/{name}", saved_list},
  };
}

}  // namespace cairn::server
