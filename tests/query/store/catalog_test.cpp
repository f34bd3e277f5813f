#include <cairn/cairn.hpp>

#include "storage/format/keys.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"
#include "tests/support/text_files.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>

namespace cairn::test {
namespace {

using Entries = std::vector<CatalogEntry>;

struct Films : TempStore {
  Films() : TempStore(Scale::interval(1, 5), table({"a", "b", "c"}, {{"u", {5, 4, 3}}})) {
    store.write(Batch().describe("a", "Alien", {"space"}).describe("b", "", {"space"}).hide("b"));
  }

  static void check_whole(const Store& one) {
    CHECK(one.catalog() == Entries{{"a", "Alien", {"space"}}, {"b", "", {"space"}, true}});
    CHECK(ids(one.recommend("new")) == "a c");
    CHECK(ids(one.recommend("new", {.tag = "space"})) == "a");
    CHECK(one.stats().ratings == 3);
    CHECK(one.verify().sound());
  }
};

Entries read(std::string_view text, const FileFormat& format = {}) {
  const TempFolder folder;
  Batch batch;
  read_catalog(write_text(folder / "items", text), batch, format);
  Entries entries;
  for (const CatalogUpdate& row : batch.descriptions()) {
    entries.push_back(
        {row.item, row.title.value_or(""), row.tags.value_or(std::vector<std::string>())});
  }
  return entries;
}

TEST_CASE_FIXTURE(Films, "the catalogue survives upkeep, and reaches a reader") {
  check_whole(store);
  const TempFolder copy;
  store.backup(copy.path());
  check_whole(Store::open(copy.path()));
  store.rescale(Scale::interval(0, 10));
  check_whole(store);
  // With a gap in the numbers, repair gives the items other ones.
  store.unrate("u", "a");
  store.rate("u", "a", 5);
  check_whole(store);
  CHECK(store.repair().complete());
  check_whole(store);
  Store reader = Store::open(folder.path(), {.mode = OpenMode::read_only});
  check_whole(reader);
  store.unhide("b");
  reader.refresh();
  CHECK(ids(reader.recommend("new")) == "a b c");
}

TEST_CASE_FIXTURE(Films, "catalogue changes commit with the ratings, in order, all or none") {
  check_error(ErrorKind::invalid_input, "off the scale",
              [&] { store.write(Batch().hide("a").describe("c", "Cube").rate("u", "a", 9)); });
  check_error(ErrorKind::invalid_input, "the title is not UTF-8",
              [&] { store.write(Batch().rate("u", "d", 1).describe("c", "\xE9")); });
  check_whole(store);
  CHECK(store.write(Batch().hide("b").unhide("c").describe("a", "Alien", {"space"})) == 0);
  CHECK(store.write(Batch().describe("b", "Brazil").describe("b", "Big").describe("a", "")) == 3);
  CHECK(store.catalog() == Entries{{"b", "Big", {}, true}});
  CHECK(store.recommend("new", {.tag = "space"}).empty());
}

TEST_CASE_FIXTURE(Films, "an entry holds for an item whose ratings come later") {
  store.write(Batch().describe("d", "Dune", {"space"}).hide("e"));
  CHECK_FALSE(store.has_item("d"));
  CHECK(ids(store.recommend("new", {.tag = "space"})) == "a");
  store.write(Batch().rate("u", "d", 4).rate("u", "e", 5).unrate("u", "b"));
  store.rate("u", "b", 5);
  CHECK(ids(store.recommend("new")) == "a d c");
  CHECK(ids(store.recommend("new", {.tag = "space"})) == "a d");
}

TEST_CASE_FIXTURE(Films, "merging an item removes the duplicate's entry") {
  CHECK(store.write(Batch().merge_item("b", "b")) == 0);
  check_whole(store);
  store.write(Batch().merge_item("b", "a"));
  CHECK(store.catalog() == Entries{{"a", "Alien", {"space"}}});
}

TEST_CASE_FIXTURE(Films, "after forget and compact, an entry is in no file") {
  const auto files_with_secret = [&] {
    return std::ranges::count_if(
        std::vector(std::filesystem::directory_iterator(folder.path()), {}),
        [](const auto& file) { return read_text(file).find("secret") != std::string::npos; });
  };
  store.write(Batch().describe("~secret", "Top secret").hide("~secret"));
  store.compact();
  REQUIRE(files_with_secret() > 0);
  CHECK(store.write(Batch().forget_item("~secret")) == 1);
  store.compact();
  CHECK(files_with_secret() == 0);
  check_whole(store);
}

TEST_CASE_FIXTURE(Films, "ids with one hash keep their own entries") {
  std::map<std::string, std::string> by_key;
  std::string first;
  std::string second;
  for (int i = 0; first == second; ++i) {
    second = std::to_string(i);
    first = by_key.emplace(storage::keys::hashed("", second), second).first->second;
  }
  store.write(Batch().describe(first, "One").describe(second, "Two").hide(first));
  CHECK(store.catalog_entry(first) == CatalogEntry{first, "One", {}, true});
  store.write(Batch().forget_item(first));
  CHECK(store.catalog_entry(first) == std::nullopt);
  CHECK(store.catalog_entry(second) == CatalogEntry{second, "Two"});
}

TEST_CASE("catalogue files are read whatever their titles and tags hold") {
  const Entries one{{"1", "Up, Up; Away", {"A", "B", "C", "D", "E"}}};
  CHECK(read("movieId,title,genres\r\n1,\"Up, Up; Away\",A|B|C|D|E\r\n") == one);
  CHECK(read("1,\"Up, Up; Away\",A|B|C|D|E\n") == one);
  CHECK(read("1::Up, Up; Away::A|B|C|D|E\n") == one);
  CHECK(read("Tags\tyear\tName\tID\nA | B|C|D||E\t1999\tUp, Up; Away\t1\n") == one);
  CHECK(read("1|Up, Up|1999|x\n", {.columns = parse_columns("item,title")}) ==
        Entries{{"1", "Up, Up"}});
  check_error(ErrorKind::invalid_input, "columns set to item,title", [] { read("1|Up|1999|x\n"); });
  check_error(ErrorKind::invalid_input, "line 2: the header must be the first row",
              [] { read("Our,films\nitem,title\n1,Up\n"); });
  CHECK(read("Our films,\nitem,title\n1,Up\n") == Entries{{"1", "Up"}});
  check_error(ErrorKind::invalid_input, "no title or tags", [] { read("user,item,rating\n"); });
  check_error(ErrorKind::invalid_input, "line 2: expected 2", [] { read("1,Up\n2,Up, Up\n"); });
}

TEST_CASE_FIXTURE(Films, "a catalogue file changes the columns that it has, and no others") {
  const TempFolder inputs;
  const auto load = [&](std::string_view text, const FileFormat& format = {}) {
    Batch batch;
    read_catalog(write_text(inputs / "items", text), batch, format);
    store.write(batch);
    return store.catalog_entry("a").value_or(CatalogEntry());
  };
  CHECK(load(",sku,price,brand\n0,a,2.5,Acme\n") ==
        CatalogEntry{"a", "Alien", {"space"}, false, {{"brand", "Acme"}, {"price", 2.5}}});
  CHECK(load("{\"id\":\"b\",\"title\":\"B\"}\n{\"id\":\"a\",\"brand\":null}\n") ==
        CatalogEntry{"a", "Alien", {"space"}, false, {{"price", 2.5}}});
  CHECK(load("item,cost,price\na,1,NA\n", {.columns = parse_columns("item,-")}).fields.empty());
}

TEST_CASE("an encoding is named, never guessed") {
  const std::string latin = "1::Up\n2::Caf\xE9\n";
  CHECK(read(latin, {.encoding = "latin1"}).at(1).title == "Café");
  CHECK(read({"\xFF\xFE"
              "1\0,\0\xE9\0",
              8},
             {.encoding = "utf-16"}) == Entries{{"1", "é"}});
  check_error(ErrorKind::invalid_input, "items, line 2", [&] { read(latin); });
  check_error(ErrorKind::invalid_input, "encoding set to latin1", [&] { read(latin); });
  check_error(ErrorKind::invalid_input, "line 2: the text is not ascii",
              [&] { read(latin, {.encoding = "ascii"}); });
  check_error(ErrorKind::invalid_input, "line 1: the text is not utf-8",
              [] { read("1,Caf\xC3", {.encoding = "utf-8"}); });
  check_error(ErrorKind::invalid_input, "not an encoding", [&] { read(latin, {.encoding = "x"}); });
}

}  // namespace
}  // namespace cairn::test
