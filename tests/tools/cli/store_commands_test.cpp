#include <cairn/store.hpp>

#include "tests/tools/cli/shell.hpp"
#include "tools/support/temp_folder.hpp"

#include <doctest/doctest.h>

namespace cairn::test {
namespace {

using doctest::Contains;

struct Films : Shell {
  Films() {
    write("films.csv", "user,item,rating,timestamp\nbob,Heat,2,30\nann,Heat,4,20\nann,Up,5,\n");
    ok("cairn import s films.csv");
  }
};

TEST_CASE_FIXTURE(Shell, "init, rate and unrate") {
  ok("cairn init s --scale -10:10:0.5");
  ok("cairn rate s ann '[REC]' -3.5 && cairn rate s -- -bob stats 0 && cairn rate s cy Up 1");
  ok("cairn unrate s cy Up");
  CHECK(column("cairn export s", "user") == "-bob ann");
  CHECK(column("cairn export s", "item") == "stats [REC]");
  CHECK(column("cairn export s", "rating") == "0 -3.5000");
  CHECK(ok("cairn unrate s cy Up 2>&1") == "cairn: \"cy\" had not rated \"Up\"\n");
  refuses("cairn init s --scale -10:10:0.5", 1, "already holds a store");

  ok("cairn init clicks --scale unary && cairn rate clicks ann home");
  CHECK(column("cairn export clicks", "rating") == "1");
}

TEST_CASE_FIXTURE(Shell, "import says what it read and which scale it inferred") {
  const Outcome outcome = run(R"(printf 'a::x::1\na::x::5\n' | gzip | cairn import s -)");
  CHECK(outcome.status == 0);
  CHECK(outcome.out ==
        "rows  added  replaced  outdated  skipped  scale\n"
        "   2      1         1         0        0  1:5\n");
  CHECK(outcome.err ==
        "cairn: standard input: 2 rows, no header, user from column 1, item from column 2, "
        "rating from column 3\n"
        "cairn: 1 user and 1 item; inferred the scale 1:5\n");

  write("odd", "0 1 2 3\n9 y b 3\n");
  ok("cairn import s odd --columns -,item,user,rating --separator ' ' --header --threads 1");
  CHECK(ok("cairn export s") == "user,item,rating,timestamp\na,x,5,\nb,y,3,\n");
}

TEST_CASE_FIXTURE(Films, "export all, one user or one item") {
  const std::string header = "user,item,rating,timestamp\n";
  CHECK(ok("cairn export s") == header + "ann,Heat,4,20\nann,Up,5,\nbob,Heat,2,30\n");
  CHECK(ok("cairn export s --user bob") == header + "bob,Heat,2,30\n");
  CHECK(ok("cairn export s --item Up") == header + "ann,Up,5,\n");
  CHECK(column("cairn export s --user ann", "timestamp") == "20 null");
  CHECK(ok("cairn export s | cairn import copy - >/dev/null && cairn export copy") ==
        ok("cairn export s"));
}

TEST_CASE_FIXTURE(Films, "stats") {
  const auto rows = json("cairn stats s --cache-mb 1");
  REQUIRE(rows.size() == 1);
  const JsonRow counts = {
      {"users", "2"}, {"items", "2"}, {"ratings", "3"}, {"entities", "3"}, {"scale", "1:5"}};
  for (const auto& [key, value] : counts) CHECK(rows[0].at(key) == value);
  CHECK(rows[0].at("histogram").starts_with(R"([{"value":1,"ratings":0},{"value":2,"ratings":1})"));
  CHECK(ok("cairn stats s").c_str() == Contains("value  ratings\n    1        0\n"));
}

TEST_CASE_FIXTURE(Films, "a failure exits with 1, names its cause and changes nothing") {
  const std::string before = ok("cairn export s");
  write("bad.csv", "cy,Up,3\ncy,Heat,seven\n");
  refuses("cairn import s films.csv bad.csv", 1, R"(bad.csv, line 2: column 3 (rating): "seven")");
  refuses("cairn import s absent.csv", 1, "absent.csv");
  refuses("cairn import s films.csv --scale 0:10", 1, "1:5");
  refuses("cairn rate s ann Up 6", 1, "1:5");
  refuses("cairn rate s ann Up high", 1, "\"high\" is not a number");
  refuses("cairn rate s '' Up 3", 1, "empty");
  CHECK(ok("cairn export s") == before);

  for (const char* command :
       {"import new bad.csv", "rate new a b 1", "unrate new a b", "stats new", "export new",
        "recommend new a", "neighbors new a", "predict new a b", "trace new a"}) {
    refuses(std::string("cairn ") + command, 1, "cairn: ");
    CHECK_FALSE(exists("new"));
  }
  ok("mkdir photos && touch photos/cat.jpg");
  refuses("cairn import photos films.csv", 1, "photos");
  CHECK(ok("ls -A photos") == "cat.jpg\n");
}

TEST_CASE_FIXTURE(Films, "wrong usage exits with 2") {
  refuses("cairn", 2, "a command is required");
  refuses("cairn recomend s ann", 2, "\"recomend\" is not a command");
  refuses("cairn init new", 2, "--scale");
  refuses("cairn init new --scale 5:1", 2, "--scale");
  refuses("cairn import new", 2, "FILE");
  refuses("cairn import new films.csv --columns user,rating", 2, "no item column");
  refuses("cairn rate s ann Up", 2, "VALUE is required");
  refuses("cairn export s --user ann --item Up", 2, "not both");
  refuses("cairn stats s --colour", 2, "--colour");
  refuses("cairn recommend s", 2, "USER");
  refuses("cairn recommend s ann --all", 2, "not both");
  refuses("cairn recommend s ann -n -1", 2, "whole number");
  refuses("cairn recommend s --profile Up=high", 2, "--profile");
  refuses("cairn neighbors s ann --similarity euclid", 2, "pearson-pairwise");
  refuses("cairn predict s ann", 2, "ITEM");
  refuses("cairn predict s ann Up -k 0", 2, "-k");
  refuses("cairn predict s ann Up --shrink nan", 2, "--shrink");
  refuses("cairn predict s ann Up --pairs films.csv", 2, "not both");
  refuses("cairn predict s ann Up --separator ,", 2, "needs --pairs");
  CHECK_FALSE(exists("new"));
  CHECK(ok("cairn --help").c_str() == Contains("recommend"));
  CHECK(ok("cairn predict --help").c_str() == Contains("--clip,--no-clip "));
  CHECK(ok("cairn --version").starts_with("cairn "));
}

TEST_CASE_FIXTURE(Films, "output that cannot be written is a failure") {
  for (const char* command : {"export s >/dev/full", "recommend s --all --json >/dev/full",
                              "stats s >&-", "--help >/dev/full"}) {
    refuses(std::string("cairn ") + command, 1, "cannot write standard output");
  }
}

TEST_CASE_FIXTURE(Shell, "reading commands work beside a writer, and writing ones are refused") {
  const TempFolder folder;
  Store writer = Store::open(folder / "s", {.scale = Scale::interval(1, 5)});
  writer.rate("ann", "Up", 5);
  const std::string store = "'" + (folder / "s").string() + "'";
  CHECK(column("cairn recommend " + store + " --profile Heat=3", "item") == "Up");
  refuses("cairn rate " + store + " bob Up 1", 1, (folder / "s").string());
}

TEST_CASE_FIXTURE(Shell, "control characters are escaped, and tables align by display width") {
  const std::string nasty = "\x1b[2J\"\\\n\u009b";
  write("in.csv", "ann,\"\x1b[2J\"\"\\\n\u009b\",5\nann,千と千尋,5\n");
  ok("cairn import s in.csv");
  CHECK(column("cairn export s", "item") == nasty + " 千と千尋");
  for (const char* command :
       {"recommend s \"$(printf '\\033\\377')\"", "recommend s \"$(printf '\\377')\" --json",
        "export s --json", "trace s ann --dot"}) {
    CHECK(ok(std::string("cairn ") + command + " 2>&1").find_first_of("\x1b\x9b\xff") ==
          std::string::npos);
  }
  CHECK(ok("cairn trace s ann")
            .starts_with("1. Initial activation\n"
                         "item                   x  cases\n"
                         R"(\x1b[2J"\\x0a\xc2\x9b  5      1)"
                         "\n千と千尋               5      1\n"));
}

}  // namespace
}  // namespace cairn::test
