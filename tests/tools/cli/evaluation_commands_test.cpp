#include "tests/tools/cli/shell.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/support/random_ratings.hpp"

namespace cairn::test {
namespace {

bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

struct Rated : Shell {
  Rated() {
    RandomRatings random(Scale::interval(1, 5), {.users = 50, .items = 80}, 3);
    std::string rows = "user,item,rating,timestamp\n";
    for (int time = 0; const Rating& row : random.ratings(600))
      rows += fmt::format("{},{},{},{}\n", row.user, row.item, row.value, 1'000'000'000 + ++time);
    write("all.csv", rows);
    ok("cairn import s all.csv");
  }
};

TEST_CASE_FIXTURE(Textbook, "evaluate puts the rule first, then the baselines") {
  write("test.txt", "1|3|3\n");
  const std::string command =
      "cairn evaluate s --test test.txt --separator '|' --columns item,user,rating --preset "
      "textbook -k 2";
  CHECK(column(command, "name") == "cairn popularity biases");
  // The worked example estimates 3.3464.
  const JsonRow row = json(command).front();
  CHECK(row.at("rmse") == "0.3464");
  CHECK(row.at("ndcg") == "1");
  CHECK(row.at("precision") == "0.1000");
  CHECK(holds(ok(command + " --json"), R"("tail":{"rmse":null,"mae":null)"));
  CHECK(ok(command + " | cut -c1-4 | uniq") == "item\nall \nhead\ntail\n");
}

TEST_CASE_FIXTURE(Rated, "evaluate and a dry run of tune leave the store's files as they were") {
  const std::string state = "find s -type f | sort | xargs cksum; cairn export s";
  const std::string before = ok(state);
  std::string last;
  for (const std::string split : {"", "--seed 2", "--holdout 0.5", "--folds 3", "--leave-one-out",
                                  "--by-time 0.1", "--by-time 0.1 --half-life 0.001"}) {
    const std::string rmse = column("cairn evaluate s " + split, "rmse");
    CHECK(rmse != last);
    last = rmse;
  }
  CHECK(column("cairn tune s --dry-run", "saved") == "false false false");
  CHECK(ok(state) == before);
}

TEST_CASE_FIXTURE(Rated, "tune prints what it saved as flags that give the same answers") {
  const std::string plain = ok("cairn predict s u1 i9");
  const JsonRow ratings = json("cairn tune s").at(1);
  REQUIRE(ratings.at("saved") == "true");
  CHECK(json("cairn tune s --show").at(1).at("settings") == ratings.at("settings"));
  CHECK(ok("cairn predict s u1 i9") != plain);
  CHECK(ok("cairn predict s u1 i9") ==
        ok("cairn predict s u1 i9 --preset untuned " + ratings.at("settings")));
  CHECK(ok("cairn predict s u1 i9 --preset untuned") == plain);
  CHECK(column("cairn tune s --reset", "settings") == "(default) (default)");
  CHECK(ok("cairn predict s u1 i9") == plain);
}

TEST_CASE_FIXTURE(Rated, "reports are written once the work has succeeded") {
  ok("mv s '<b>s'; cairn evaluate '<b>s' --no-idf --novelty -0.1 -k 9 --report e.html");
  const std::string page = ok("cat e.html");
  CHECK(holds(page, "<h1>Accuracy of &#60;b&#62;s</h1>"));
  CHECK(holds(page, "-k 9 --no-idf --novelty -0.1"));
  CHECK(holds(page, "nDCG against k"));
  CHECK(holds(ok("mv '<b>s' s; cairn tune s --dry-run --report t.html; cat t.html"),
              "Every trial for lists"));

  refuses("cairn tune s --report no/t.html", 1, "cannot write no/t.html");
  CHECK(column("cairn tune s --show", "settings") == "(default) (default)");
  refuses("cairn evaluate s --test all.csv --report e.html", 1, "no ratings to learn from");
  refuses("cairn evaluate s --test all.csv --report new.html", 1, "no ratings to learn from");
  CHECK(ok("cat e.html") == page);
  CHECK_FALSE(exists("new.html"));
}

TEST_CASE_FIXTURE(Textbook, "evaluate and tune refuse wrong usage") {
  refuses("cairn evaluate s --folds 3 --leave-one-out", 2, "not both");
  refuses("cairn evaluate s --by-time 0.2 --seed 3", 2, "not both");
  refuses("cairn evaluate s --holdout 20", 2, "between 0 and 1");
  refuses("cairn evaluate s --separator ,", 2, "needs --test");
  refuses("cairn tune s --seconds 0", 2, "above 0");
  refuses("cairn tune s --show --reset", 2, "not both");
  refuses("cairn tune s --reset --dry-run", 2, "not both");
  write("test.csv", "3,1,3\n3,6,99\n");
  refuses("cairn evaluate s --test test.csv", 1, "test.csv");
}

}  // namespace
}  // namespace cairn::test
