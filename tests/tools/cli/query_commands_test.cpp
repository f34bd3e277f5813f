#include "tests/tools/cli/shell.hpp"

#include <doctest/doctest.h>

#include <filesystem>

namespace cairn::test {
namespace {

using doctest::Contains;

TEST_CASE_FIXTURE(Textbook, "neighbors gives the worked similarities") {
  const std::string command = "cairn neighbors s 3 --negative --similarity ";
  CHECK(column(command + "pearson", "neighbor") == "2 1 5 4");
  CHECK(column(command + "pearson", "similarity") == "0.9385 0.8944 -0.8165 -1");
  CHECK(column(command + "pearson-pairwise", "similarity") == "0.9707 0.8944 -0.8660 -1");
  CHECK(column(command + "cosine", "similarity") == "0.9814 0.9562 0.7894 0.6447");
  CHECK(column(command + "cosine-full", "similarity") == "0.7766 0.6138 0.5578 0.3651");
  CHECK(ok("cairn neighbors s 3 --preset textbook") ==
        "user  neighbor  similarity  common\n"
        "3     2             0.9385       3\n"
        "3     1             0.8944       4\n");
  CHECK(column("cairn neighbors s 3 --preset textbook --shrink 4 -n 1", "similarity") == "0.4472");
}

TEST_CASE_FIXTURE(Textbook, "predict gives the worked estimates") {
  const std::string rule = " --preset textbook -k 2";
  CHECK(json("cairn predict s 3 1" + rule) == std::vector<JsonRow>{{{"user", "3"},
                                                                    {"item", "1"},
                                                                    {"value", "3.3464"},
                                                                    {"neighbors", "2"},
                                                                    {"source", "neighbors"}}});
  CHECK(column("cairn predict s 3 1 --center none" + rule, "value") == "6.4880");
  CHECK(column("cairn predict s 3 6 --no-clip" + rule, "value") == "0.8584");
  CHECK(column("cairn predict s 3 6 --clip" + rule, "value") == "1");
  CHECK(column("cairn predict s --profile 2=3,3=3,4=1,5=1 1" + rule, "value") == "3.3464");

  write("pairs.csv", "item,user\n6,3\n1,3\n1,nobody\n");
  CHECK(column("cairn predict s --pairs pairs.csv" + rule, "value").starts_with("0.8584 3.3464 "));
  CHECK(column("cairn predict s --pairs - <pairs.csv", "source") == "neighbors neighbors baseline");
}

TEST_CASE_FIXTURE(Textbook, "recommend for a user, a visitor and everyone") {
  const std::string rule = " --preset textbook -k 2";
  CHECK(json("cairn recommend s 3 -n 1" + rule) ==
        std::vector<JsonRow>{
            {{"user", "3"}, {"item", "1"}, {"score", "3.3464"}, {"source", "neighbors"}}});
  write("visitor", "2=3\r\n3=3\r\n4=1\r\n5=1\r\n");
  CHECK(column("cairn recommend s --profile @visitor" + rule, "score") == "3.3464 0.8584");
  CHECK(column("cairn recommend s --profile 1,2,3,4,5", "user") == "null");
  refuses("cairn recommend s --profile @absent", 1, "cannot read absent");

  for (const std::string command : {"cairn recommend s ", "cairn neighbors s "}) {
    CHECK(ok(command + "--all --json --threads 2") ==
          ok("for user in 1 2 3 4 5; do " + command + "$user --json; done"));
  }
}

TEST_CASE_FIXTURE(Textbook, "an unknown id is a marked fallback with a note") {
  CHECK(column("cairn recommend s 03 -n 2", "source") == "popular popular");
  CHECK(run("cairn recommend s 03").err.c_str() == Contains("unknown user \"03\""));
  CHECK(column("cairn predict s 3 9", "source") == "baseline");
  CHECK(run("cairn predict s 3 9").err.c_str() == Contains("unknown item \"9\""));
  CHECK(json("cairn neighbors s 03").empty());
  CHECK(run("cairn recommend s 3").err.empty());
}

TEST_CASE_FIXTURE(Shell, "trace shows the worked activation of the net") {
  write("net.csv", "M,A,1\nM,B,3\nM,C,3\nM,D,4\nN,A,2\nN,B,4\nN,C,2\nN,D,1\nP,A,1\nP,C,3\nP,D,1\n");
  ok("cairn import s net.csv");
  const std::string command =
      "cairn trace s --profile A=2,B=4,C=3,D=1 --similarity pearson-pairwise --negative";
  CHECK(ok(command) == R"(1. Initial activation
item  x  cases
A     2      1
B     4      1
C     3      2
D     1      2

2. Similarity propagation
item  xy  x  y  xx  yy  cases
A      2  2  1   4   1      2
A      4  2  2   4   4      1
B     12  4  3  16   9      1
B     16  4  4  16  16      1
C      6  3  2   9   4      1
C      9  3  3   9   9      2
D      1  1  1   1   1      2
D      4  1  4   1  16      1

3. Relevance propagation
neighbor  common  xy   x   y  xx  yy  similarity
N              4  27  10   9  30  25      0.9234
P              3  12   6   5  14  11      0.8660
M              4  27  10  11  30  35     -0.1026
)");
  CHECK(column(command, "stage").ends_with("similarity relevance relevance relevance"));
  const std::string dot = ok(command + " --dot");
  for (const char* part : {"digraph net {", "target -> e1;", "e1 -> e0 [style=dashed];",
                           R"(c0 [shape=box, label="N\n0.9234"];)", "e1 -> c0;"}) {
    CHECK(dot.c_str() == Contains(part));
  }
}

TEST_CASE_FIXTURE(Shell, "the demo's list changes with its new rating") {
  const auto demo = std::filesystem::path(__FILE__).parent_path() / "../../../tools/demo/demo.sh";
  const std::string out = ok("'" + demo.string() + "' cairn");
  const auto list_at = [&](std::size_t at) { return out.substr(at, out.find("\n\n", at) - at); };
  const std::string command = "$ cairn recommend";
  CHECK(list_at(out.find(command)) != list_at(out.rfind(command)));
}

}  // namespace
}  // namespace cairn::test
