#include "tests/tools/cli/shell.hpp"

#include <doctest/doctest.h>
#include <boost/json.hpp>

#include <sstream>

namespace cairn::test {
namespace {

using doctest::Contains;

TEST_CASE_FIXTURE(Textbook, "each modifier reaches the rule") {
  const std::string nearest = "cairn neighbors s 3 -n 1 --similarity ";
  CHECK(column(nearest + "pearson --amplify 2", "similarity") == "0.8807");
  CHECK(column(nearest + "pearson --significance 8", "similarity") == "0.4472");
  CHECK(column(nearest + "jaccard", "similarity") == "0.6667");
  CHECK(column(nearest + "msd", "similarity") == "0.2857");
  // Items 4 and 5 have every user, and so no weight.
  CHECK(column(nearest + "pearson --idf", "similarity") == "1");

  const std::string estimate = "cairn predict s 3 1 --preset textbook -k 2 ";
  CHECK(column(estimate + "--vote", "value") == "6");
  CHECK(column(estimate + "--method unified --blend 0", "value") == "3.3464");
  CHECK(column(estimate + "--method unified --blend 1", "value") == "3");
}

TEST_CASE_FIXTURE(Textbook, "similar and audience") {
  CHECK(json("cairn similar s 1 -n 1 --preset textbook") ==
        std::vector<JsonRow>{
            {{"item", "1"}, {"neighbor", "3"}, {"similarity", "0.9117"}, {"common", "3"}}});
  CHECK(ok("cairn similar s --all --json") ==
        ok("for item in 1 2 3 4 5 6; do cairn similar s $item --json; done"));
  CHECK(json("cairn audience s 1 --method user --preset textbook -k 2") ==
        std::vector<JsonRow>{
            {{"item", "1"}, {"user", "3"}, {"score", "3.3464"}, {"source", "neighbors"}}});
  CHECK(run("cairn similar s 9").err.c_str() == Contains("unknown item \"9\""));
  CHECK(column("cairn audience s 9 -n 1", "source") == "popular");
  refuses("cairn similar s", 2, "ITEM or --all");
}

TEST_CASE_FIXTURE(Textbook, "contributions add up to the score, and name users only on request") {
  for (const auto& [query, key] :
       std::map<std::string, std::string>{{"recommend s 3", "score"},
                                          {"recommend s --profile 2=7,3=6 --method item", "score"},
                                          {"predict s 3 1", "value"},
                                          {"predict s 3 1 --method mf --dimensions 2", "value"},
                                          {"audience s 1", "score"},
                                          {"neighbors s 3", "similarity"}}) {
    INFO(query);
    const std::string out = ok("cairn " + query + " --explain --json");
    REQUIRE_FALSE(out.empty());
    std::istringstream lines(out);
    for (std::string line; std::getline(lines, line);) {
      const boost::json::value row = boost::json::parse(line);
      const auto& because = row.at("because").as_array();
      double sum = 0;
      for (const auto& part : because) {
        sum += part.at("contribution").to_number<double>();
        CHECK_FALSE(part.as_object().contains("user"));
      }
      CHECK(sum == doctest::Approx(row.at(key).to_number<double>()));
      CHECK(because.back().at("contribution") == row.at("remainder"));
    }
  }
  CHECK(column("cairn predict s 3 1 --explain --name-users", "because").c_str() ==
        Contains(R"({"user":"1",)"));
  CHECK(ok("cairn recommend s 3 --explain").c_str() == Contains("because you rated "));
}

TEST_CASE_FIXTURE(Textbook, "an answer from a stored model gives its lag, and one note") {
  const std::string ask = "cairn recommend s 3 --method item";
  CHECK_FALSE(json(ask).at(0).contains("lag"));
  const Outcome stored = run("cairn precompute s --method item --json");
  CHECK(stored.out.c_str() == Contains(R"("groups":6)"));
  CHECK(stored.err.empty());
  CHECK(column(ask, "lag") == "0 0");
  ok("cairn rate s 5 2 1 && cairn unrate s 4 4");
  CHECK(column(ask, "lag") == "2 2");
  CHECK(run(ask).err ==
        "cairn: answered from a stored model, which lags 2 writes; precompute renews it\n");
}

TEST_CASE_FIXTURE(Textbook, "precompute --show prints the matrix of either dimension") {
  const std::string show = "cairn precompute s --show --dimensions 2 --method ";
  const auto items = json(show + "pca --fill column");
  REQUIRE(items.size() == 36);
  CHECK(items[22] == JsonRow{{"row", "4"}, {"column", "5"}, {"covariance", "1.5000"}});
  CHECK(json(show + "svd --reduce users").size() == 25);
}

TEST_CASE_FIXTURE(Textbook, "a senseless combination is refused with the reason") {
  refuses("cairn precompute s", 2, "--method");
  refuses("cairn recommend s 3 --method deep", 2, "user, item, unified, svd, pca");
  refuses("cairn trace s 3 --explain", 2, "--explain");
  refuses("cairn precompute s --method item --show", 1, "pca");
  refuses("cairn neighbors s 3 --similarity adjusted-cosine", 1, "items");
  refuses("cairn predict s 3 1 --blend 0.5", 1, "unified");
  refuses("cairn predict s 3 1 --dimensions 2", 1, "svd");
}

}  // namespace
}  // namespace cairn::test
