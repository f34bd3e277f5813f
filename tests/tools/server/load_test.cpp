#include "tests/tools/server/films.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <random>
#include <thread>

namespace cairn::test {
namespace {

const std::string eves_rating = R"([{"user":"eve","item":"Alien","rating":4}])";
// This takes far longer than a test.
const std::string slow_rule = "?method=mf&dimensions=512";

struct ManyRatings : Shell {
  ManyRatings() {
    std::mt19937 dice(1);
    std::string rows;
    for (int row = 0; row < 60'000; ++row) {
      rows += fmt::format("{},{},{}\n", dice() % 3000, dice() % 500, 1 + (dice() % 5));
    }
    write("many.csv", rows);
    ok("cairn import s many.csv");
  }
};

TEST_CASE_FIXTURE(Films, "idle connections cannot take the descriptors that the store needs") {
  const Server server(path("s"));
  const rlimit few = {128, 128};
  REQUIRE(::prlimit(server.id(), RLIMIT_NOFILE, &few, nullptr) == 0);
  Client writer(server.port());
  // The limit is read again at each tick.
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  std::vector<Client> idle;
  idle.reserve(200);
  while (idle.size() < 200) idle.emplace_back(server.port());
  check_refused(idle.back().receive(), 503, "limit of 64 connections");
  CHECK(writer.call("POST", "/v1/ratings", eves_rating).status == 200);
  CHECK(writer.call("POST", "/v1/compact").status == 200);
  CHECK(writer.call("POST", "/v1/ratings", eves_rating).status == 200);
}

TEST_CASE_FIXTURE(Films, "large bodies take turns, and one that stalls loses its place") {
  const Server server(path("s"), {"--max-body-mb", "1"});
  const std::string large =
      Client::request("POST", "/v1/ratings", eves_rating + std::string(1'000'000, ' '));
  std::vector<Client> stalled;
  for (int count = 0; count < 3; ++count) {
    stalled.emplace_back(server.port()).send(large.substr(0, 100'000));
  }
  REQUIRE(eventually([&] { return server.metric("cairn_body_bytes") > 3'000'000; }));

  std::atomic<int> written = 0;
  std::vector<std::jthread> senders;
  senders.reserve(8);
  while (senders.size() < 8) {
    senders.emplace_back([&] {
      Client client(server.port());
      client.send(large);
      if (client.receive().status == 200) ++written;
    });
  }
  CHECK(server.post("/v1/ratings", eves_rating).status == 200);
  CHECK(server.get("/v1/users/ann/recommendations").status == 200);
  CHECK(eventually([&] {
    CHECK(server.metric("cairn_body_bytes") <= 3 << 20);
    return written == 8;
  }));
  check_refused(stalled.front().receive(), 408, "too long");
}

TEST_CASE_FIXTURE(ManyRatings, "slow queries hold up no others, and end when their clients leave") {
  Server server(path("s"), {"--threads", "1"});
  Client upkeep(server.port());
  upkeep.send(Client::request("POST", "/v1/precompute" + slow_rule));
  {
    std::vector<Client> slow;
    for (int count = 0; count < 40; ++count) {
      slow.emplace_back(server.port())
          .send(Client::request("GET", "/v1/users/1/recommendations" + slow_rule));
    }
    for (int user = 0; user < 10; ++user) {
      CHECK(server.get(fmt::format("/v1/users/{}/recommendations", user)).status == 200);
      CHECK(server.post("/v1/ratings", eves_rating).status == 200);
    }
    for (const Client& client : slow) CHECK_FALSE(client.has_reply());
  }
  const std::string abandoned =
      R"(cairn_requests_total{method="GET",route="/v1/users/{user}/recommendations",status="499"})";
  CHECK(eventually([&] { return server.metric(abandoned) == 40; }));
  CHECK(server.get("/v1/users/1/neighbors?k=5").status == 200);
  check_refused(server.post("/v1/compact", ""), 409, "already running");

  server.signal(SIGTERM);
  CHECK(eventually([&] { return server.get("/healthz").status == 0; }));
  CHECK(server.running());
  server.signal(SIGINT);
  CHECK(server.wait() == 128 + SIGINT);
}

TEST_CASE_FIXTURE(ManyRatings, "a query is cancelled at its deadline") {
  const Server server(path("s"), {"--query-seconds", "1"});
  check_refused(server.get("/v1/users/1/recommendations" + slow_rule), 503, "limit of 1 seconds");
  CHECK(server.get("/v1/users/1/recommendations").status == 200);
}

}  // namespace
}  // namespace cairn::test
