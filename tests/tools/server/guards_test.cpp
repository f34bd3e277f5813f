#include "tests/tools/server/films.hpp"

#include <fmt/format.h>

namespace cairn::test {
namespace {

const std::string one_rating = R"([{"user":"u","item":"i","rating":1}])";

TEST_CASE_FIXTURE(Films, "another address needs a token, and a bad one is named") {
  for (const char* address : {"0.0.0.0:0", "[::]:0"}) {
    refuses(fmt::format("cairn serve s --listen '{}'", address), 1, "needs a bearer token");
  }
  refuses("CAIRN_TOKEN= cairn serve s --listen 0.0.0.0:0", 1, "needs a bearer token");
  refuses("touch t && cairn serve s --token-file t", 1, "cannot read one token from t");
  for (const char* address : {"8080", "127.0.0.1", "127.0.0.1:65536"}) {
    refuses(fmt::format("cairn serve s --listen {}", address), 1, "expected an address and port");
  }
  const Server server(path("s"));
  refuses("cairn serve s --listen 127.0.0.1:0", 1, "in use");
  refuses(fmt::format("cairn init t2 --scale 1:5 && cairn serve t2 --listen 127.0.0.1:{}",
                      server.port()),
          1, "cannot listen on");
}

TEST_CASE_FIXTURE(Films, "with a token, only the health check answers without it") {
  write("token", "\xEF\xBB\xBFopen-sesame \r\n\r\n");
  const Server server(path("s"), {"--token-file", path("token")});
  CHECK(server.get("/healthz").status == 200);
  check_refused(server.get("/metrics"), 401, "Bearer");
  for (const char* wrong : {"Bearer open", "Bearer open-sesameopen-sesame", "open-sesame"}) {
    check_refused(server.call("POST", "/v1/ratings", one_rating, {{"Authorization", wrong}}), 401,
                  "Bearer");
  }
  const Headers allowed = {{"Authorization", "bearer open-sesame"}, {"Host", "films.example"}};
  CHECK(server.call("GET", "/v1/stats", "", allowed).json().at("ratings") == 15);
}

TEST_CASE_FIXTURE(ServedFilms, "a web page can neither write nor read") {
  const auto post_with = [&](const std::string& name, const std::string& value) {
    return server.call("POST", "/v1/ratings", one_rating, {{name, value}});
  };
  check_refused(post_with("Origin", "https://page.example"), 403, "web pages");
  check_refused(post_with("Origin", "null"), 403, "web pages");
  check_refused(post_with("Sec-Fetch-Site", "same-site"), 403, "web pages");
  check_refused(post_with("Content-Type", "text/plain"), 415, "application/json");
  check_refused(post_with("Content-Type", "text/plain; application/json"), 415, "application/json");
  const Headers old_browser = {{"Content-Type", "text/plain"}, {"User-Agent", "Mozilla/5.0"}};
  check_refused(server.call("POST", "/v1/compact", "", old_browser), 415, "application/json");
  for (const char* host : {"page.example", "localhost.page.example", "127.0.0.1.example:80"}) {
    check_refused(server.call("GET", "/v1/stats", "", {{"Host", host}}), 403, "Host");
  }
  CHECK(server.get("/v1/stats").json().at("ratings") == 15);

  for (const char* host : {"localhost:1", "127.0.0.1", "[::1]:7416"}) {
    CHECK(post_with("Host", host).status == 200);
  }
  CHECK(post_with("Content-Type", "application/json; charset=utf-8").status == 200);
}

TEST_CASE_FIXTURE(Films, "a request past a limit is refused before it has all arrived") {
  const Server server(path("s"), {"--max-body-mb", "1"});
  const Headers chunked = {{"Transfer-Encoding", "chunked"}, {"Content-Type", "application/json"}};
  const std::string padding(40'000, 'x');
  const auto answer_to = [&](const std::string& bytes) {
    Client client(server.port());
    client.send(bytes);
    return client.receive();
  };
  check_refused(server.call("POST", "/v1/ratings", "", {{"Content-Length", "1048577"}}), 413,
                "1048576 bytes");
  check_refused(server.post("/v1/ratings", std::string(3 << 20, ' ')), 413, "1048576 bytes");
  check_refused(answer_to(Client::request("POST", "/v1/ratings", "", chunked) + "100001\r\n"), 413,
                "1048576 bytes");
  check_refused(answer_to(Client::request("POST", "/v1/ratings", "", chunked) + "1;" + padding),
                431, "limit");
  check_refused(answer_to("GET /healthz HTTP/1.1\r\nX: " + padding), 431, "limit");
  check_refused(answer_to("hello\r\n\r\n"), 400, "not HTTP");
  CHECK(server.post("/v1/ratings", one_rating + std::string(1'000'000, ' ')).status == 200);
}

TEST_CASE_FIXTURE(Films, "connections are bounded in number and in idle time") {
  SUBCASE("number") {
    const Server server(path("s"), {"--max-connections", "2"});
    {
      std::array<Client, 2> held = {Client(server.port()), Client(server.port())};
      for (Client& client : held) CHECK(client.call("GET", "/healthz").status == 200);
      check_refused(server.get("/healthz"), 503, "limit of 2 connections");
    }
    CHECK(eventually([&] { return server.get("/healthz").status == 200; }));
  }
  SUBCASE("time") {
    const Server server(path("s"), {"--idle-seconds", "1"});
    Client silent(server.port());
    Client slow(server.port());
    slow.send("GET /healthz HT");
    CHECK(silent.receive().status == 0);
    check_refused(slow.receive(), 408, "too long");
  }
}

}  // namespace
}  // namespace cairn::test
