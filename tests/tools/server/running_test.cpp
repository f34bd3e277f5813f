#include "tests/tools/server/films.hpp"

#include <fmt/format.h>

#include <atomic>
#include <csignal>
#include <thread>

namespace cairn::test {
namespace {

std::string rating_by(const std::string& user) {
  return fmt::format(R"([{{"user":"{}","item":"Alien","rating":4}}])", user);
}

TEST_CASE_FIXTURE(ServedFilms, "one connection takes pipelined, chunked and announced requests") {
  Client client(server.port());
  const std::string body = rating_by("eve");
  const Headers chunked = {{"Transfer-Encoding", "chunked"}, {"Content-Type", "application/json"}};
  client.send(Client::request("POST", "/v1/ratings", "", chunked) +
              fmt::format("1\r\n[\r\n{:x}\r\n{}\r\n0\r\n\r\n", body.size() - 1, body.substr(1)) +
              Client::request("GET", "/v1/nothing") + Client::request("GET", "/v1/stats"));
  CHECK(client.receive().body == R"({"effective":1})");
  CHECK(client.receive().status == 404);
  CHECK(client.receive().json().at("ratings") == 16);

  const std::string whole =
      Client::request("POST", "/v1/ratings", body, {{"Expect", "100-continue"}});
  client.send(whole.substr(0, whole.size() - body.size()));
  CHECK(client.receive().status == 100);
  client.send(body);
  CHECK(client.receive().status == 200);
}

TEST_CASE_FIXTURE(ServedFilms, "SIGTERM lets the request in hand finish, and closes idle ones") {
  Client idle(server.port());
  CHECK(idle.call("GET", "/healthz").status == 200);
  Client busy(server.port());
  const std::string body = rating_by("eve");
  const std::string whole =
      Client::request("POST", "/v1/ratings", body, {{"Expect", "100-continue"}});
  busy.send(whole.substr(0, whole.size() - body.size()));
  REQUIRE(busy.receive().status == 100);

  server.signal(SIGTERM);
  CHECK(idle.receive().status == 0);
  CHECK(server.get("/healthz").status == 0);
  busy.send(body);
  const Reply reply = busy.receive();
  CHECK(reply.status == 200);
  CHECK(reply.headers.at("Connection") == "close");
  CHECK(server.wait() == 0);
  CHECK(column("cairn export s --user eve", "item") == "Alien");
}

TEST_CASE_FIXTURE(Films, "killed under load, it has every write that it acknowledged") {
  constexpr std::size_t rounds = 6;
  constexpr std::size_t writers = 6;
  std::array<std::vector<std::string>, writers> acknowledged;
  for (std::size_t round = 0; round < rounds; ++round) {
    Server server(path("s"));
    std::atomic<std::size_t> written = 0;
    std::vector<std::jthread> threads;
    threads.reserve(writers);
    for (std::size_t writer = 0; writer < writers; ++writer) {
      threads.emplace_back([&, writer] {
        Client client(server.port());
        for (;; ++written) {
          const std::string user =
              fmt::format("{}-{}-{}", round, writer, acknowledged[writer].size());
          if (client.call("POST", "/v1/ratings", rating_by(user)).status != 200) return;
          acknowledged[writer].push_back(user);
          client.call("GET", "/v1/users/" + user + "/recommendations");
        }
      });
    }
    CHECK(eventually([&] { return written > 100 + (70 * round); }));
    server.signal(SIGKILL);
    server.wait();
  }
  ok("cairn verify s");
  const std::string exported = ok("cairn export s");
  for (const auto& users : acknowledged) {
    for (const std::string& user : users) {
      REQUIRE(exported.find('\n' + user + ",Alien,4,") != std::string::npos);
    }
  }
}

}  // namespace
}  // namespace cairn::test
