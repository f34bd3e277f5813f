#include "tests/tools/server/films.hpp"

#include <boost/json.hpp>

namespace cairn::test {
namespace {

struct ServedShop : ServedFilms {
  ServedShop() {
    server.post("/v1/catalog", R"([
      {"item":"Moon","title":"Moon","tags":["space","quiet"],"fields":{"price":4,"brand":"Acme"}},
      {"item":"Jaws","title":"Jaws","tags":["sea"],"fields":{"price":3,"brand":"Bolt"}},
      {"item":"Alien","tags":["space"],"fields":{"price":9.5}}])");
  }

  [[nodiscard]] std::string listed(const std::string& target) const {
    const Reply reply = server.get(target);
    REQUIRE_MESSAGE(reply.status == 200, reply.body);
    const boost::json::value parsed = reply.json();
    std::string items;
    for (const auto& row : parsed.at("items").as_array()) {
      items += (items.empty() ? "" : " ") + std::string(row.at("item").as_string());
    }
    return items;
  }

  const std::string popular = "/v1/users/x/recommendations?";
};

TEST_CASE_FIXTURE(ServedShop, "conditions, boosts and pins can be repeated in a query string") {
  CHECK(listed(popular + "tag=space&tag=quiet") == "Moon");
  CHECK(listed(popular + "filter=price<5&filter=brand=Bolt|Zed") == "Jaws");
  CHECK(listed(popular + "n=2&boost=tag%3Dsea%3A9&pin=Up") == "Up Jaws");
  CHECK(server.get(popular + "tag=spaec").body ==
        R"({"notes":["no item has the tag \"spaec\""],"items":[]})");
  check_refused(server.get(popular + "filter=price"), 400, "has none of");
  const auto boosted = server.get(popular + "n=1&boost=tag=sea:9&explain").json();
  CHECK(boosted.at_pointer("/items/0/because/0/boost") == "tag=sea");
}

TEST_CASE_FIXTURE(ServedShop, "a change to an entry leaves what it does not name") {
  server.call("PUT", "/v1/items/Moon", R"({"tags":["new"]})");
  server.call("PATCH", "/v1/items/Moon", R"({"fields":{"stock":7,"brand":null}})");
  CHECK(
      server.get("/v1/items/Moon").body ==
      R"({"item":"Moon","title":"Moon","tags":["new"],"hidden":false,"fields":{"price":4,"stock":7}})");
  check_refused(server.call("PATCH", "/v1/items/Moon", R"({"fields":{"size":[1]}})"), 400, "size");
}

TEST_CASE_FIXTURE(ServedShop,
                  "an operator changes a saved list while the application asks for it") {
  CHECK(server.call("PUT", "/v1/saved/home%20page", R"({"filter":["price<4"]})").status == 200);
  CHECK(listed(popular + "saved=home+page") == "Jaws");
  server.call("PUT", "/v1/saved/home%20page", R"({"tag":"quiet"})");
  CHECK(listed(popular + "saved=home+page") == "Moon");
  CHECK(server.get("/v1/saved").body == R"({"home page":{"tag":["quiet"]}})");
  CHECK(column("cairn recommend s x --saved 'home page'", "item") == "Moon");
  server.call("DELETE", "/v1/saved/home%20page");
  check_refused(server.get(popular + "saved=home+page"), 400, "no list is saved");
}

TEST_CASE_FIXTURE(ServedShop, "a page names the cursor of the next") {
  CHECK(server.get("/v1/catalog?n=2").json().at("next") == "Jaws");
  CHECK(listed("/v1/catalog?n=2&after=Jaws") == "Moon");
  CHECK(listed("/v1/catalog?n=1&offset=1") == "Jaws");
  CHECK(server.get("/v1/items/Alien/ratings?n=1&after=ann").json().at("next") == "bob");
}

TEST_CASE_FIXTURE(Shell, "a write that is sent again under its key counts once") {
  ok("cairn init s --scale counts");
  const std::string add = R"({"op":"add","user":"ann","item":"tea","amount":2})";
  for (int restart = 0; restart < 2; ++restart) {
    const Server server(path("s"));
    for (const char* key : {"order 7", "\"order 7\""}) {
      CHECK(server.call("POST", "/v1/changes", add, {{"Idempotency-Key", key}}).body ==
            R"({"effective":1})");
    }
    check_refused(server.call("DELETE", "/v1/users/ann", "", {{"Idempotency-Key", "order 7"}}), 400,
                  "key");
    CHECK(server.get("/v1/users/ann/ratings").json().at_pointer("/ratings/0/rating") == 2);
  }
}

}  // namespace
}  // namespace cairn::test
