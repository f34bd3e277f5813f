// The lists and the upkeep that go by time, through the command and over HTTP.

#include "tests/tools/server/films.hpp"

#include <boost/json.hpp>

namespace cairn::test {
namespace {

struct Shop : Shell {
  Shop() {
    write("log.csv",
          "user,item,time\n"
          "ann,kettle,2024-01-01\nann,tea,2024-01-02\nann,mug,2024-03-01\n"
          "bob,tea,2024-03-01\nbob,mug,2024-03-02\ncy,pan,2024-01-01\ncy,oil,2024-03-02\n");
    ok("cairn import s log.csv --add");
  }
};

TEST_CASE_FIXTURE(Shop, "the command lists by time, takes returns and expires") {
  CHECK(column("cairn trending s", "item") == "mug oil tea");
  CHECK(column("cairn trending s --window 1 --exclude oil", "item") == "mug");
  CHECK(column("cairn next s --profile pan,tea -n 1", "item") == "mug");
  CHECK(column("cairn next s --profile pan=@2024-02-01,tea=1@1700000000 -n 1", "item") == "oil");
  CHECK(column("cairn next s bob --profile pan -n 2", "item") == "oil kettle");
  refuses("cairn next s", 2, "USER or --profile");
  refuses("cairn expire s --before soon", 2, "not a time");

  ok("cairn add s bob tea 3 --time 2024-01-05");
  ok("cairn add s bob mug -1");
  CHECK(column("cairn expire s --before 2024-02-01", "expired") == "4");
  CHECK(column("cairn export s", "item") == "mug tea oil");
  CHECK(column("cairn export s", "rating") == "1 1 1");
  CHECK(column("cairn retention s --days 30", "expired") == "3");
  CHECK(column("cairn retention s", "days") == "30");
  CHECK(column("cairn retention s --off", "days") == "null");
}

TEST_CASE_FIXTURE(Shop, "the server lists by time, takes returns and expires") {
  const Server server(path("s"));
  const auto first = [](const Reply& reply) { return reply.json().at_pointer("/items/0/item"); };
  CHECK(first(server.get("/v1/trending?window=1&exclude=mug")) == "oil");
  CHECK(first(server.get("/v1/users/bob/next")) == "kettle");
  CHECK(first(server.post("/v1/next", R"({"profile":["pan","tea"],"include-rated":true})")) ==
        "tea");
  CHECK(first(server.post("/v1/next", R"({"user":"bob","profile":["pan"]})")) == "oil");
  CHECK(first(server.post(
            "/v1/next",
            R"({"profile":[{"item":"pan","time":"2024-02-01"},{"item":"tea","time":5}]})")) ==
        "oil");
  check_refused(server.post("/v1/expire", R"({"before":"soon"})"), 400, "not a time");

  CHECK(server.post("/v1/changes", R"({"op":"add","user":"bob","item":"mug","amount":-1})")
            .json()
            .at("effective") == 1);
  CHECK(server.post("/v1/expire", R"({"before":"2024-02-01"})").json().at("expired") == 3);
  CHECK(server.call("PUT", "/v1/retention", R"({"days":30})").json().at("expired") == 3);
  CHECK(server.get("/v1/retention").body == R"({"days":30})");
}

}  // namespace
}  // namespace cairn::test
