#include "tests/tools/cli/shell.hpp"

#include <doctest/doctest.h>

namespace cairn::test {
namespace {

using doctest::Contains;

TEST_CASE_FIXTURE(Textbook, "titles show in tables, explanations and JSON, safely") {
  CHECK_FALSE(json("cairn recommend s 3").at(0).contains("title"));
  write("items.dat", "1::Caf\xE9\x1b[2J::Drama\n2::Two::Drama|War\n");
  refuses("cairn catalog s items.dat", 1, "--encoding latin1");
  CHECK(ok("cairn catalog s --json").empty());
  CHECK(column("cairn catalog s items.dat --encoding latin1", "changed") == "2");
  const std::string shown = ok("cairn recommend s 3 --explain");
  CHECK(shown.c_str() == Contains("Café\\x1b[2J"));
  CHECK(shown.c_str() == Contains("rated Two as "));
  CHECK(column("cairn similar s 1 --tag War", "title") == "Two");
  CHECK(column("cairn predict s 5 2", "title") == "Two");
  CHECK_FALSE(json("cairn recommend s 3 --only 6").at(0).contains("title"));
  CHECK_FALSE(json("cairn neighbors s 1").at(0).contains("title"));
}

TEST_CASE_FIXTURE(Textbook, "a bad catalogue file changes nothing") {
  write("items.csv", "item,title\n1,One\n,Two\n");
  refuses("cairn catalog s items.csv", 1, "items.csv, line 3");
  CHECK(ok("cairn catalog s --json").empty());
}

TEST_CASE_FIXTURE(Textbook, "hide and unhide keep the ratings, and forget reaches the entry") {
  ok("cairn hide s 1 future");
  CHECK(column("cairn recommend s 3", "item") == "6");
  CHECK(column("cairn stats s", "ratings") == "26");
  ok("cairn unhide s 1");
  CHECK(json("cairn recommend s 3").size() == 2);
  CHECK(run("cairn unhide s 1").err.c_str() == Contains("was not hidden"));
  CHECK(column("cairn catalog s", "item") == "future");
  CHECK(run("cairn forget s --item future").err.empty());
  CHECK(ok("cairn catalog s --json").empty());
}

TEST_CASE_FIXTURE(Textbook, "lists take filters") {
  write("ids", "2\n6\n");
  CHECK(column("cairn recommend s 3 --exclude @ids", "item") == "1");
  CHECK(column("cairn recommend s 3 --only @ids", "item") == "6");
  CHECK(column("cairn recommend s 3 --only @ids --exclude 6,1 --include-rated", "item") == "2");
  CHECK(json("cairn recommend s 3 --offset 1").at(0) == json("cairn recommend s 3").at(1));
  CHECK(ok("cairn recommend s 3 --only '' --json").empty());
  refuses("cairn neighbors s 3 --tag War", 1, "only items have tags");
  refuses("cairn recommend s 3 --only @absent", 1, "cannot read absent");
}

TEST_CASE_FIXTURE(Shell, "rating files take an encoding too, and ids stay text") {
  write("r.csv", "196,Caf\xE9,5\n");
  refuses("cairn import s r.csv --scale 1:5", 1, "--encoding latin1");
  ok("cairn import s r.csv --scale 1:5 --encoding latin1");
  CHECK(column("cairn recommend s 0196", "item") == "Café");
  CHECK(run("cairn recommend s 0196").err.c_str() == Contains("unknown user \"0196\""));
}

}  // namespace
}  // namespace cairn::test
