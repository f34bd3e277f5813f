#include "tests/tools/server/films.hpp"

#include <fmt/format.h>
#include <boost/json.hpp>

namespace cairn::test {
namespace {

namespace json = boost::json;

/// One key of each result in a reply's only list, as Shell::column gives it.
std::string column(const Reply& reply, std::string_view key) {
  INFO(reply.body);
  REQUIRE(reply.status == 200);
  const json::value parsed = reply.json();
  std::string values;
  for (const json::value& result : (parsed.as_object().end() - 1)->value().as_array()) {
    const json::value& value = result.at(key);
    values += values.empty() ? "" : " ";
    values += value.is_string()   ? std::string(value.get_string())
              : value.is_double() ? fmt::format("{:.4f}", value.get_double())
                                  : json::serialize(value);
  }
  return values;
}

TEST_CASE_FIXTURE(ServedFilms, "each query answers as the command line does") {
  const auto same = [&](const Reply& reply, const std::string& command, const std::string& key) {
    INFO(command);
    CHECK_FALSE(test::column(reply, key).empty());
    CHECK(test::column(reply, key) == column("cairn " + command, key));
  };
  same(server.get("/v1/users/ann/recommendations?n=2"), "recommend s ann -n 2", "score");
  same(server.get("/v1/users/nobody/recommendations"), "recommend s nobody", "source");
  same(server.get("/v1/users/ann/recommendations?preset=textbook&k=1&offset=1&include_rated"),
       "recommend s ann --preset textbook -k 1 --offset 1 --include-rated", "item");
  same(server.get("/v1/users/ann/recommendations?explain=true"), "recommend s ann --explain",
       "because");
  same(server.get("/v1/users/ann/neighbors?similarity=pearson&negative=true"),
       "neighbors s ann --similarity pearson --negative", "similarity");
  same(server.get("/v1/items/Alien/similar"), "similar s Alien", "similarity");
  same(server.get("/v1/items/Moon/audience"), "audience s Moon", "user");
  same(server.post("/v1/recommendations", R"({"profile":{"Alien":1,"Heat":null},"novelty":0.5})"),
       "recommend s --profile Alien=1,Heat --novelty 0.5", "score");
  same(server.post("/v1/neighbors", R"({"profile":["Up","Moon"]})"),
       "neighbors s --profile Up,Moon", "similarity");
  same(server.post("/v1/predictions", R"({"pairs":[{"user":"ann","item":"Moon"}],"k":1})"),
       "predict s ann Moon -k 1", "value");
  CHECK(fmt::format("{:.4f}",
                    server.get("/v1/users/ann/predictions/Jaws").json().at("value").as_double()) ==
        column("cairn predict s ann Jaws", "value"));
}

TEST_CASE_FIXTURE(ServedFilms, "a list of ids in a query may be written in any usual way") {
  const auto listed = [&](const std::string& query) {
    return test::column(server.get("/v1/users/ann/recommendations?" + query), "item");
  };
  CHECK(listed("exclude=Moon,Jaws") == "Red, Blue");
  CHECK(listed("exclude=Moon%2CJaws") == "Red, Blue");
  CHECK(listed("exclude=Moon&exclude=Red%2C+Blue") == "Jaws");
  CHECK(listed("only=Red,%20Blue") == "Red, Blue");
  CHECK(listed("only=").empty());
}

TEST_CASE_FIXTURE(ServedFilms, "a write shows in the next answer, exactly as it was given") {
  CHECK(server
            .post("/v1/ratings", R"([{"user":7,"item":"a/b+c é","rating":5,"timestamp":9},
                                       {"user":"7","item":"..","rating":"2","time":10}])")
            .body == R"({"effective":2})");
  CHECK(server.get("/v1/users/7/ratings?offset=1").body ==
        R"({"total":2,"ratings":[{"user":"7","item":"a/b+c é","rating":5,"timestamp":9}]})");
  CHECK(test::column(server.get("/v1/items/a%2Fb+c%20%C3%A9/ratings"), "user") == "7");
  CHECK(server.call("DELETE", "/v1/users/7/ratings/%2E%2E").body == R"({"effective":1})");
  CHECK(server.call("DELETE", "/v1/users/7/ratings/%2E%2E").body == R"({"effective":0})");

  server.post("/v1/users/7/merge", R"({"into":"dee"})");
  server.call("DELETE", "/v1/items/Jaws");
  CHECK(test::column(server.get("/v1/users/dee/ratings"), "item") == "Alien Heat a/b+c é");

  server.call("PUT", "/v1/items/Moon", R"({"title":"\"Moon\"\u0007","tags":["space"]})");
  CHECK(test::column(server.get("/v1/users/ann/recommendations?tag=space"), "title") ==
        "\"Moon\"\a");
  server.call("PUT", "/v1/items/Moon/hidden");
  CHECK(server.get("/v1/users/ann/recommendations?tag=space").body == R"({"items":[]})");
}

TEST_CASE_FIXTURE(Shell, "each scale takes its own values") {
  ok("cairn init fine --scale continuous:0:1:0.01 && cairn init counts --scale counts && "
     "cairn init words --scale ordinal:bad,fair,good && cairn init seen --scale unary");
  const auto stored = [&](const std::string& store, const std::string& members) {
    const Server server(path(store));
    CHECK(server.post("/v1/changes", R"({"user":"u","item":"i")" + members + "}").status == 200);
    return server.get("/v1/users/u/ratings").body;
  };
  using doctest::Contains;
  CHECK(stored("fine", R"(,"rating":0.47000000000000003)").c_str() ==
        Contains(":0.47000000000000003,"));
  CHECK(stored("fine", R"(,"rating":0.9007199254740993)").c_str() ==
        Contains(":0.9007199254740993,"));
  CHECK(stored("counts", R"(,"op":"add")").c_str() == Contains(R"("rating":1,)"));
  CHECK(stored("counts", R"(,"op":"add","amount":4)").c_str() == Contains(R"("rating":5,)"));
  CHECK(stored("words", R"(,"rating":"fair")").c_str() == Contains(R"("rating":2,)"));
  CHECK(stored("seen", "").c_str() == Contains(R"("rating":1,)"));
  CHECK(Server(path("words")).get("/v1/users/u/predictions/i").json().at("label") == "fair");
}

TEST_CASE_FIXTURE(ServedFilms, "upkeep needs no restart") {
  const std::string settings = R"({"lists":{"method":"item","k":2,"idf":false},"ratings":null})";
  CHECK(server.call("PUT", "/v1/settings", settings).status == 200);
  CHECK(server.get("/v1/settings").body == settings);
  check_refused(server.call("PUT", "/v1/settings", R"({"lists":{"blend":0.5}})"), 400, "unified");

  CHECK(server.post("/v1/precompute", R"({"method":"item","k":2})").json().at("groups") == 6);
  server.call("DELETE", "/v1/users/dee");
  CHECK(test::column(server.get("/v1/users/ann/recommendations?n=1"), "lag") == "3");
  CHECK(server.post("/v1/compact", "").status == 200);
  CHECK(server.get("/v1/stats").json().at("users") == 3);

  server.call("DELETE", "/v1/settings");
  CHECK(server.get("/v1/settings").body == R"({"lists":null,"ratings":null})");
}

TEST_CASE_FIXTURE(ServedFilms, "a bad request names its cause and changes nothing") {
  const std::string before = ok("cairn export s");
  const auto refuses_second = [&](const std::string& change, const std::string& cause) {
    check_refused(
        server.post("/v1/ratings", R"([{"user":"u","item":"i","rating":1},)" + change + "]"), 400,
        cause);
  };
  refuses_second(R"({"user":"u","item":"j","rating":9})",
                 "change 2: the rating 9 is off the scale");
  refuses_second(R"({"user":"","item":"j","rating":1})", "change 2: the user id is empty");
  refuses_second(R"({"user":1.5,"item":"j","rating":1})", "user: expected a string or a whole");
  refuses_second(R"({"user":"u","item":"j"})", R"("rating" is required)");
  refuses_second(R"({"user":"u","item":"j","rating":1e999})", "expected a number");
  refuses_second(R"({"user":"u","item":"j","rating":1,"timestamp":1e15})", "years 1 to 9999");
  refuses_second(R"({"user":"u","item":"j","rating":1,"stars":2})", R"("stars" has no meaning)");
  refuses_second(R"({"op":"forget","user":"ann"})", "see /v1/changes");
  refuses_second("5", "change 2: expected an object");
  refuses_second("\"\xff\"", "not JSON");
  refuses_second(std::string(100, '['), "not JSON");
  check_refused(server.call("DELETE", "/v1/users/ann?user=bob"), 400, "given twice");
  check_refused(server.call("DELETE", "/v1/users/ann", "[]"), 400, "not an array");
  CHECK(ok("cairn export s") == before);

  const std::string list = "/v1/users/ann/recommendations?";
  check_refused(server.get(list + "count=3"), 400, R"("count" has no meaning)");
  check_refused(server.get(list + "n=-1"), 400, "n: expected a whole number");
  check_refused(server.get(list + "n=10001"), 400, "at most 10000");
  check_refused(server.get(list + "k=10001"), 400, "at most 10000");
  check_refused(server.get(list + "blend=0.5"), 400, "only to the method unified");
  check_refused(server.get(list + "tag=%"), 400, "percent-encoded");
  check_refused(server.post("/v1/recommendations", "{}"), 400, R"("user" or "profile")");
  check_refused(server.get("/v1/users"), 404, "no such path");
  check_refused(server.get("/v1/items/Nothing"), 404, "no such item");
  const Reply wrong_method = server.get("/v1/ratings");
  check_refused(wrong_method, 405, "POST");
  CHECK(wrong_method.headers.at("Allow") == "POST");
}

TEST_CASE_FIXTURE(ServedFilms, "metrics count requests by route, and never show an id") {
  CHECK(server.get("/healthz").status == 200);
  for (const char* user : {"ann", "bob"}) {
    CHECK(server.get(fmt::format("/v1/users/{}/neighbors", user)).status == 200);
  }
  CHECK(server.get("/v1/ann").status == 404);
  const std::string route = R"(method="GET",route="/v1/users/{user}/neighbors")";
  CHECK(server.metric("cairn_requests_total{" + route + R"(,status="200"})") == 2);
  CHECK(server.metric("cairn_request_seconds_bucket{" + route + R"(,le="+Inf"})") == 2);
  CHECK(server.metric(R"(cairn_requests_total{method="",route="",status="404"})") == 1);
  CHECK(server.metric("cairn_ratings") == 15);
  CHECK(server.get("/metrics").body.find("ann") == std::string::npos);
}

}  // namespace
}  // namespace cairn::test
