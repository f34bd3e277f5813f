#include "tests/support/text_files.hpp"
#include "tests/tools/server/films.hpp"

#include <sys/fsuid.h>
#include <unistd.h>

#include <csignal>
#include <regex>

namespace cairn::test {
namespace {

struct RawRequests : ServedFilms {
  Reply answer_to(const std::string& bytes) const {
    Client client(server.port());
    client.send(bytes);
    return client.receive();
  }
};

TEST_CASE_FIXTURE(RawRequests, "every form of request that HTTP/1.1 allows is read") {
  CHECK(server.get("http://localhost:1/v1/stats").status == 200);
  check_refused(server.get("http://page.example/v1/stats"), 403, "Host");
  CHECK(server.get("/v1/users/ann/recommendations?exclude=[a]|<é>").status == 200);
  CHECK(answer_to("\r\n" + Client::request("GET", "/healthz")).status == 200);
  CHECK(answer_to("GET /healthz HTTP/1.0\r\n\r\n").status == 200);
  const Headers form = {{"Content-Type", "application/x-www-form-urlencoded"},
                        {"Content-Length", "0"}};
  CHECK(server.call("POST", "/v1/compact", "", form).status == 200);
}

TEST_CASE_FIXTURE(RawRequests, "what the server cannot read is refused for its real cause") {
  check_refused(answer_to("GET /healthz HTTP/1.1\r\n\r\n"), 400, "Host");
  check_refused(answer_to("GET /healthz HTTP/1.1\r\nHost: localhost\r\nHost: b\r\n\r\n"), 400,
                "Host");
  const Reply zipped =
      server.call("POST", "/v1/ratings", "\x1f\x8b", {{"Content-Encoding", "gzip"}});
  check_refused(zipped, 415, "uncompressed");
  CHECK(zipped.headers.at("Accept-Encoding") == "identity");
  check_refused(server.call("POST", "/v1/ratings", "", {{"Transfer-Encoding", "gzip, chunked"}}),
                501, "chunked");
  CHECK(server.post("/v1/stats", "").headers.at("Allow") == "GET, HEAD");
}

TEST_CASE_FIXTURE(ServedFilms, "answers and refusals are dated") {
  const std::regex date(R"([A-Z][a-z]{2}, \d\d [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d GMT)");
  CHECK(std::regex_match(server.get("/healthz").headers.at("Date"), date));
  CHECK(std::regex_match(server.get("/nothing").headers.at("Date"), date));
}

TEST_CASE_FIXTURE(ServedFilms, "it serves its own description, and outlives SIGHUP") {
  server.signal(SIGHUP);
  CHECK(server.get("/openapi.json").body ==
        read_text(std::filesystem::path(__FILE__).parent_path() / "../../../docs/openapi.json"));
  CHECK(server.running());
}

TEST_CASE_FIXTURE(ServedFilms, "an id with a comma does not change how others' lists are read") {
  const auto listed = [&](const std::string& query) {
    return server.get("/v1/users/ann/recommendations?" + query).body;
  };
  server.post("/v1/ratings", R"([{"user":"Moon,Jaws","item":"Moon,Jaws","rating":5}])");
  for (const char* query : {"exclude=Moon,Jaws", "exclude=Moon%2CJaws"}) {
    CHECK(listed(query).find(R"("Moon")") == std::string::npos);
    CHECK(listed(query).find(R"("Jaws")") == std::string::npos);
  }
  CHECK(listed("only=Moon,Jaws") == listed("only=Moon&only=Jaws"));
  CHECK(listed("only[]=Moon,Jaws") ==
        server.post("/v1/recommendations", R"({"user":"ann","only":["Moon,Jaws"]})").body);
}

TEST_CASE_FIXTURE(Films, "with no token, other users of the machine are refused" *
                             doctest::skip(::geteuid() != 0)) {
  const auto ask_as_nobody = [](const Server& server, const std::string& target) {
    constexpr uid_t nobody = 65'534;
    ::setfsuid(nobody);  // A socket belongs to the file-system user of the thread that made it.
    Client client(server.port());
    ::setfsuid(0);
    return client.call("GET", target);
  };
  {
    const Server server(path("s"));
    check_refused(ask_as_nobody(server, "/v1/stats"), 403, "--any-user");
    CHECK(ask_as_nobody(server, "/healthz").status == 200);
  }
  CHECK(ask_as_nobody(Server(path("s"), {"--any-user"}), "/v1/stats").status == 200);
}

}  // namespace
}  // namespace cairn::test
