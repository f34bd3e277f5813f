#include "tests/tools/cli/shell.hpp"

#include <doctest/doctest.h>

namespace cairn::test {
namespace {

struct Shop : Shell {
  Shop() {
    write("orders.csv",
          "user,item\nann,-5off\nann,tea\nann,tea\nbob,tea\nbob,jam\nbob,mug\ncy,jam\n");
    write(
        "items.csv",
        "item,title,tags,price\ntea,Black tea,red|big,3\njam,Plum jam,red,4.50\nmug,Mug,big,12\n");
    ok("cairn import s orders.csv --add && cairn catalog s items.csv");
  }
};

TEST_CASE_FIXTURE(Shop, "tags and conditions add up, and one that nothing has gets a note") {
  CHECK(column("cairn recommend s x --tag red --tag big", "item") == "tea");
  CHECK(column("cairn recommend s x --filter 'price>3' --filter 'price<5'", "item") == "jam");
  CHECK(ok("cairn recommend s x --tag red,big 2>&1").find("no item has the tag \"red,big\"") !=
        std::string::npos);
  refuses("cairn recommend s x --filter 'price<'", 1, "lacks a value");
}

TEST_CASE_FIXTURE(Shop, "a file of prices changes nothing else") {
  write("prices.csv", "item,price\nmug,2\n");
  ok("cairn catalog s prices.csv");
  CHECK(column("cairn recommend s x --filter 'price<3' --tag big", "title") == "Mug");
}

TEST_CASE_FIXTURE(Shop, "what was bought is listed again, whatever its id starts with") {
  CHECK(column("cairn recommend s ann --again", "item") == "tea -5off");
  ok("cairn export s --user ann | tail -n +2 | cut -d, -f2 > bought.txt");
  CHECK(column("cairn recommend s ann --include-rated --only @bought.txt", "item") == "tea -5off");
}

TEST_CASE_FIXTURE(Shop, "a saved list is shown, used and deleted") {
  ok("cairn saved s home --filter 'price>3' --pin mug");
  CHECK(column("cairn saved s", "name") == "home");
  CHECK(column("cairn recommend s x --saved home", "item") == "mug jam");
  ok("cairn saved s home --delete");
  refuses("cairn recommend s x --saved home", 1, "no list is saved");
}

TEST_CASE_FIXTURE(Shop, "the catalogue and an item's ratings are printed a page at a time") {
  CHECK(ok("cairn catalog s -n 1 2>&1").find("--after jam") != std::string::npos);
  CHECK(column("cairn catalog s --after jam", "item") == "mug tea");
  CHECK(column("cairn export s --item tea --after ann", "user") == "bob");
}

}  // namespace
}  // namespace cairn::test
