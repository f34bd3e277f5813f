#include "tests/tools/replica/nats.hpp"
#include "tests/tools/server/client.hpp"

#include <cairn/store.hpp>

#include <doctest/doctest.h>
#include <boost/json/parse.hpp>

#include <csignal>

namespace cairn::test {
namespace {

struct Served {
  Served() { Store::open(folder / "store", {.scale = Scale::interval(1, 5)}); }

  TempFolder folder;
  NatsServers nats{1};
  Application app{nats.urls()};
};

TEST_CASE_FIXTURE(Served, "serve --follow takes writes from HTTP and from the stream") {
  Server server(folder / "store", {"--follow", nats.urls()});
  const Reply reply = server.post("/v1/ratings", R"([{"user":"ann","item":"Alien","rating":5}])");
  CHECK(reply.json().at("sequence") == 1);
  CHECK(server.post("/v1/ratings", R"([{"user":"ann","item":"Heat","rating":9}])").status == 400);
  CHECK(app.publish(R"({"op":"rate","user":"ann","item":"Heat","rating":9})") == 2);
  app.publish(R"({"op":"rate","user":"bob","item":"Heat","rating":4})");

  REQUIRE(eventually([&] { return server.metric("cairn_replica_position") == 3; }));
  CHECK(server.metric("cairn_replica_lag") == 0);
  CHECK(server.metric("cairn_replica_set_aside_total") == 1);
  CHECK(eventually([&] { return server.metric("cairn_replica_connected") == 1; }));
  CHECK(says(server.get("/v1/users/ann/recommendations").body, "Heat"));
  CHECK(says(server.output(), "set aside message 2"));

  nats.kill(0);
  CHECK(eventually([&] { return server.metric("cairn_replica_connected") == 0; }));
  CHECK(server.get("/v1/users/ann/recommendations").status == 200);
  server.signal(SIGTERM);
  CHECK(server.wait() == 0);
}

TEST_CASE_FIXTURE(Served, "serve --follow shows its lag, and exits when its position is lost") {
  app.create_stream(R"(,"max_consumers":1)");
  Server server(folder / "store", {"--follow", nats.urls()});
  const std::string hide = R"({"op":"hide","item":"Heat"})";
  app.publish(hide);
  REQUIRE(eventually([&] { return server.metric("cairn_replica_position") == 1; }));

  // Another reader takes the stream's only place, so the replica can look but not follow.
  server.signal(SIGSTOP);
  const auto consumers = boost::json::parse(app.ask("CONSUMER.NAMES.CAIRN"));
  app.ask("CONSUMER.DELETE.CAIRN." + std::string(consumers.at("consumers").at(0).as_string()));
  app.ask("CONSUMER.DURABLE.CREATE.CAIRN.other",
          R"({"stream_name":"CAIRN","config":{"durable_name":"other","ack_policy":"none"}})");
  for (int i = 0; i < 3; ++i) app.publish(hide);
  server.signal(SIGCONT);
  CHECK(eventually([&] { return server.metric("cairn_replica_lag") == 3; }));

  app.ask("STREAM.PURGE.CAIRN");
  CHECK(server.wait() == 1);
  CHECK(says(server.output(), "no longer holds message 2,"));
}

}  // namespace
}  // namespace cairn::test
