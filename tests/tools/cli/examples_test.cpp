#include "tests/support/text_files.hpp"
#include "tests/tools/cli/shell.hpp"

#include <doctest/doctest.h>

#include <filesystem>
#include <sstream>

namespace cairn::test {
namespace {

std::filesystem::path docs() {
  return std::filesystem::path(__FILE__).parent_path() / "../../../docs";
}

struct Example {
  std::string command;
  std::string output = {};
};

/// Each "$ command" of the page's console blocks, with the lines under it.
std::vector<Example> examples(const std::string& name = "examples.md") {
  std::istringstream page(read_text(docs() / name));
  std::vector<Example> found;
  bool in_block = false;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      in_block = line == "```console";
    } else if (in_block && line.starts_with("$ ")) {
      found.push_back({line.substr(2)});
    } else if (in_block) {
      found.back().output += line + '\n';
    }
  }
  return found;
}

std::string single_spaced(const std::string& text) {
  std::istringstream words(text);
  std::string spaced = " ";
  for (std::string word; words >> word;) spaced += word + ' ';
  return spaced;
}

/// The one command that holds `part` is shown with these rows.
void check_shown(const std::string& part, std::initializer_list<std::string> rows) {
  std::vector<Example> matches = examples();
  std::erase_if(matches, [&](const Example& example) {
    return (example.command + " ").find(part) == std::string::npos;
  });
  INFO(part);
  REQUIRE(matches.size() == 1);
  const std::string shown = single_spaced(matches.front().output);
  for (const std::string& row : rows) {
    CHECK(shown.c_str() == doctest::Contains(single_spaced(row).c_str()));
  }
}

TEST_CASE_FIXTURE(Shell, "every command of the manual's worked pages prints what its page shows") {
  std::string name;
  SUBCASE("examples") { name = "examples.md"; }
  SUBCASE("recipes") { name = "recipes.md"; }
  SUBCASE("tutorial") {
    name = "tutorial.md";
    ok("cp '" + (docs() / "../tools/demo/films.csv").string() + "' ratings.csv");
  }
  ok("cp '" + (docs() / "examples").string() + "'/*.csv .");
  const auto page = examples(name);
  REQUIRE_FALSE(page.empty());
  for (const auto& [command, output] : page) {
    INFO(command);
    CHECK(ok(command) == output);
  }
}

TEST_CASE("the page shows the worked similarities") {
  check_shown("3 --similarity pearson ", {"1 0.8944", "2 0.9385", "4 -1.0000", "5 -0.8165"});
  check_shown("3 --similarity pearson-pairwise",
              {"1 0.8944", "2 0.9707", "4 -1.0000", "5 -0.8660"});
  check_shown("3 --similarity cosine-full", {"1 0.7766", "2 0.5578", "4 0.6138", "5 0.3651"});
  check_shown("3 --similarity cosine ", {"1 0.9562", "2 0.9814", "4 0.7894", "5 0.6447"});
  check_shown("similar table 1", {"2 0.7351", "3 0.9117"});
  check_shown("similar table 6", {"4 0.8290", "5 0.7303"});
}

TEST_CASE("the page shows the worked estimates") {
  check_shown("--center none", {"1 6.4880", "6 4.0000"});
  check_shown("--center mean", {"1 3.3464", "6 0.8584"});
  check_shown("--center zscore", {"1 3.0450", "6 1.0990"});
  check_shown("--method item", {"1 3.0000", "6 1.0000"});
}

TEST_CASE("the page shows the worked activation of the net") {
  check_shown("trace",
              {"A 2 2 1 4 1", "A 4 2 2 4 4", "B 12 4 3 16 9", "B 16 4 4 16 16", "C 6 3 2 9 4",
               "C 9 3 3 9 9", "D 1 1 1 1 1", "D 4 1 4 1 16", "0.9234 P", "0.8660 M", "-0.1026"});
}

TEST_CASE("the page shows the bias from filling gaps") {
  const std::string heading = "Gladiator Godfather Nero";
  check_shown("--covariance filled",
              {heading, "Gladiator 9.8182 4.3636 3.2727", "Godfather 4.3636 2.5455 2.1818"});
  check_shown("--covariance observed",
              {heading, "Gladiator 9.8182 4.3636 12.0000", "Godfather 4.3636 2.5455 8.0000"});
}

}  // namespace
}  // namespace cairn::test
