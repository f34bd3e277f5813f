#include <cairn/store.hpp>

#include "tests/tools/server/films.hpp"

namespace cairn::test {
namespace {

using doctest::Contains;

TEST_CASE_FIXTURE(Films, "each front end words the same advice in its own way") {
  const std::string message = run("cairn similar s Alien -n 1 --explain").err;
  const std::size_t advice = message.find("cairn similar");
  REQUIRE(advice != std::string::npos);
  CHECK(ok(message.substr(advice)).c_str() == Contains("because of user"));
  check_refused(Server(path("s")).get("/v1/items/Alien/similar?explain"), 400,
                R"(send it again with {"name-users":true})");
}

TEST_CASE_FIXTURE(Films, "a bad value in a profile does not advise changing the store") {
  const std::string message = run("cairn recommend s --profile Alien=9").err;
  CHECK(message.c_str() == Contains("off the scale 1:5"));
  CHECK(message.find("rescale") == std::string::npos);
}

TEST_CASE_FIXTURE(Shell, "a saved center gives a list its labels") {
  write("r.csv", "ann,a,good\nann,b,bad\nbob,a,good\nbob,b,bad\nbob,c,good\n");
  ok("cairn import s r.csv --scale ordinal:bad,fair,good --columns user,item,rating --no-header");
  Store::open(path("s")).save_settings({Rule{.center = Center::none}, {}});
  CHECK(column("cairn recommend s ann", "label") == "good");
  const Reply reply = Server(path("s")).get("/v1/users/ann/recommendations");
  CHECK(reply.json().at_pointer("/items/0/label") == "good");
}

}  // namespace
}  // namespace cairn::test
