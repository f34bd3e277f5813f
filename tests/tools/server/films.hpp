#pragma once

#include "tests/tools/cli/shell.hpp"
#include "tests/tools/server/client.hpp"

#include <doctest/doctest.h>

namespace cairn::test {

/// The store `s`, with a few ratings.
struct Films : Shell {
  Films() {
    write("films.csv",
          "user,item,rating\n"
          "ann,Alien,5\nann,Heat,2\nann,Up,3\n"
          "bob,Alien,5\nbob,Heat,1\nbob,Up,4\nbob,Moon,5\nbob,\"Red, Blue\",4\n"
          "cy,Alien,4\ncy,Heat,2\ncy,Moon,4\ncy,Jaws,3\n"
          "dee,Alien,1\ndee,Heat,5\ndee,Jaws,5\n");
    ok("cairn import s films.csv --scale 1:5");
  }
};

struct ServedFilms : Films {
  Server server{path("s")};
};

inline void check_refused(const Reply& reply, unsigned status, const std::string& cause) {
  INFO(reply.body);
  REQUIRE(reply.status == status);
  CHECK(reply.json().at("error").as_string().find(cause) != std::string::npos);
}

}  // namespace cairn::test
