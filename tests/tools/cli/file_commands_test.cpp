#include "tests/tools/cli/shell.hpp"

#include <doctest/doctest.h>

namespace cairn::test {
namespace {

using doctest::Contains;

TEST_CASE_FIXTURE(Shell, "--skip-bad loads the rest and says what it left out") {
  write("r.csv", "user,item,rating\nann,a,4\nann,b,55\nann,c,\nann,a,5\n");
  refuses("cairn import s r.csv --scale 1:5", 1, "r.csv, line 3");
  CHECK_FALSE(exists("s"));
  const Outcome outcome = run("cairn import s r.csv --scale 1:5 --skip-bad --json");
  CHECK(outcome.out == R"({"rows":4,"added":1,"replaced":1,"outdated":0,"skipped":2,"scale":"1:5",)"
                       R"("users":1,"items":1,"first_time":null,"last_time":null})"
                       "\n");
  for (const char* words : {"left out 2 bad rows", "r.csv, line 3", "r.csv, line 4"}) {
    CHECK(outcome.err.c_str() == Contains(words));
  }
  refuses("echo a,b,x | cairn import t - --skip-bad", 1, "every row is bad");
}

TEST_CASE_FIXTURE(Shell, "an ingest that skips bad rows resumes at the right one") {
  ok("cairn init s --scale 1:5");
  write("r.csv", "a,x,1\na,y,55\na,y,?\na,z,2\n");
  const std::string ingest = "cairn ingest s r.csv --source r --skip-bad";
  CHECK(run(ingest).err.c_str() == Contains("left out 2 bad rows"));
  ok("cairn unrate s a z && echo b,x,3 >> r.csv && " + ingest);
  CHECK(column("cairn export s", "rating") == "1 3");
}

TEST_CASE_FIXTURE(Shell, "every command that reads a file takes the same forms and flags") {
  write("grid", "Our table\n;a;b\nann;4,5;99\nbob;1;2\n");
  ok("cairn import s grid --matrix --missing 99");
  write("dated", "cy a 3 01/02/2024\n");
  refuses("cairn ingest s dated", 1, "--dates day-first");
  refuses("cairn ingest s dated --dates sideways", 2, "day-first or month-first");
  ok("cairn ingest s dated --dates day-first");
  CHECK(ok("cairn export s") ==
        "user,item,rating,timestamp\nann,a,4.5,\nbob,a,1,\nbob,b,2,\ncy,a,3,1706745600\n");

  write("items",
        "{\"id\":\"a\",\"title\":\"Up\"}\nnonsense\n{\"id\":\"b\",\"genres\":[\"x\",\"y\"]}\n");
  ok("cairn catalog s items --skip-bad");
  CHECK(column("cairn catalog s", "tags") == R"([] ["x","y"])");
  write("pairs", "Wanted\nItem;User;\nb;ann;\n;cy;\n");
  CHECK(column("cairn predict s --pairs pairs --skip-bad", "user") == "ann");
  write("test", "sep=;\nann;b;2,5\n");
  CHECK(run("cairn evaluate s --test test").err.c_str() == Contains("test: 1 rows"));
}

TEST_CASE_FIXTURE(Shell, "progress stays out of a log") {
  const Outcome outcome = run("yes a,b,2 | head -n 100000 | cairn import s -");
  CHECK(outcome.status == 0);
  CHECK(outcome.err.find('\r') == std::string::npos);
}

}  // namespace
}  // namespace cairn::test
