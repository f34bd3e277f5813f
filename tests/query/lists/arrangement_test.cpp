#include <cairn/cairn.hpp>

#include "tests/query/lists/shop.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/text_files.hpp"

#include <doctest/doctest.h>

#include <map>

namespace cairn::test {
namespace {

const Profile likes_bags = {{"bag0"}, {"bag1"}};

TEST_CASE_FIXTURE(KindsOfProduct, "pins come first, once, and only if they pass the filters") {
  store.write(Batch().describe("poster", "Poster").hide("mug2"));
  const auto list = store.recommend(
      likes_bags, {.count = 30,
                   .exclude = {"mug3"},
                   .pins = {"lamp5", "bag0", "mug2", "mug3", "unheard of", "poster", "lamp5"}});
  CHECK(ids(list).starts_with("lamp5 poster bag"));
  CHECK(count_of("lamp5", ids(list)) == 1);
  CHECK((list[1].source == Source::pinned && list[2].source == Source::neighbors));
  CHECK(ids(store.similar("bag0", {.count = 1, .tags = {"mug"}, .pins = {"lamp5", "mug7"}})) ==
        "mug7");
  CHECK(ids(store.trending({.count = 1, .pins = {"lamp5"}})) == "lamp5");
  CHECK(ids(store.next("nobody", {.count = 1, .pins = {"lamp5"}})) == "lamp5");
  check_error(ErrorKind::invalid_input, "list of users",
              [&] { return store.audience("bag0", {.pins = {"c1"}}); });
}

TEST_CASE_FIXTURE(KindsOfProduct, "a cap keeps the best of each value, in their order") {
  std::map<std::string, int> kept;
  std::vector<Pick> expected;
  for (const Pick& pick : store.recommend(likes_bags, {.count = 99})) {
    if (++kept[store.catalog_entry(pick.item)->tags.at(0)] <= 2) expected.push_back(pick);
  }
  CHECK(ids(store.recommend(likes_bags, {.caps = {"tag=2"}})) == ids(expected));
  CHECK(store.similar("bag0", {.caps = {"brand=1"}}).size() == 2);
  for (const char* cap : {"brand", "brand=0", "=2", "brand<=2", "brand=two"}) {
    check_error(ErrorKind::invalid_input, "as in brand=2",
                [&] { return store.similar("bag0", {.caps = {cap}}); });
  }
}

TEST_CASE_FIXTURE(KindsOfProduct, "variety brings in other kinds, with or without a catalogue") {
  const auto bags = [&](double variety) {
    return count_of("bag", ids(store.similar("bag0", {.count = 6, .variety = variety})));
  };
  CHECK(bags(0) == 6);
  CHECK(bags(1) <= 3);
  CHECK(store.similar("bag0", {.variety = 1}).front().id == store.similar("bag0").front().id);
  Batch blank;
  for (const CatalogEntry& entry : store.catalog()) blank.describe(entry.item, "");
  store.write(blank);
  CHECK(bags(1) < 6);
  check_error(ErrorKind::invalid_input, "from 0 to 1", [&] { return bags(1.5); });
}

TEST_CASE_FIXTURE(KindsOfProduct, "pages agree under every control at once") {
  store.write(Batch().describe("bag8", "Fine bag").describe("mug8", "Fine mug"));
  ListOptions options{.count = 30,
                      .boosts = {"brand=Bolt:1.2"},
                      .pins = {"mug1"},
                      .variety = 0.5,
                      .caps = {"tag=5"}};
  const std::string whole = ids(store.recommend(likes_bags, options));
  std::vector<Pick> paged;
  for (options.count = 4; options.offset < 30; options.offset += 4) {
    for (const Pick& pick : store.recommend(likes_bags, options)) paged.push_back(pick);
  }
  CHECK(paged.size() == 17);
  CHECK(ids(paged) == whole);
}

TEST_CASE_FIXTURE(KindsOfProduct, "a saved list adds to the caller's options, and can be changed") {
  const ListOptions home{.filters = {"brand=Acme"}, .boosts = {"tag=mug:50"}, .pins = {"lamp2"}};
  CHECK(store.write(Batch().save_list("home page", home)) == 1);
  CHECK(ids(store.recommend("c0", {.saved = "home page"})) == ids(store.recommend("c0", home)));
  CHECK(count_of("bag", ids(store.recommend("x", {.tags = {"bag"}, .saved = "home page"}))) == 4);
  CHECK(store.repair().complete());
  CHECK(store.saved_lists().at("home page").boosts == home.boosts);

  store.write(Batch().save_list("home page", {.tag = "lamp"}));
  CHECK(count_of("lamp", ids(store.recommend("x", {.saved = "home page"}))) == 8);
  CHECK(store.write(Batch().delete_list("home page").delete_list("other")) == 1);
  check_error(ErrorKind::invalid_input, "no list is saved",
              [&] { return store.recommend("x", {.saved = "home page"}); });
  check_error(ErrorKind::invalid_input, "lacks a value",
              [] { Batch().save_list("bad", {.filters = {"price<"}}); });
  check_error(ErrorKind::invalid_input, "no rule", [] { Batch().save_list("bad", {.count = 3}); });
}

TEST_CASE_FIXTURE(KindsOfProduct, "a saved list follows a merged item, and drops a forgotten one") {
  store.write(Batch().save_list("home", {.pins = {"QZXJWVK", "mug1"}}));
  store.write(Batch().forget_item("QZXJWVK").merge_item("mug1", "mug2"));
  CHECK(store.saved_lists().at("home").pins == Texts{"mug2"});
  store.compact();
  for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
    if (file.is_regular_file()) CHECK(read_text(file).find("QZXJWVK") == std::string::npos);
  }
}

TEST_CASE_FIXTURE(KindsOfProduct, "a tag, column or pin that nothing has gets a note") {
  store.write(Batch().describe("poster", "", {"unrated"}));
  CHECK(store.notes({.tags = {"bag", "unrated"}, .filters = {"brand=None"}, .pins = {"poster"}})
            .empty());
  CHECK(store.notes({.filters = {"tag=bag|bags", "prize<5"}, .pins = {"x"}, .caps = {"prize=1"}}) ==
        Texts{"no item has the tag \"bags\"", "no item has a value in the column \"prize\"",
              "the pinned item \"x\" is unknown, and was left out"});
  CHECK(store.notes({.tag = "bag,mug"}).at(0).ends_with("give each on its own"));
}

TEST_CASE("again lists only the user's own, by how often and how lately") {
  constexpr Time day = 86'400;
  TempStore made(Scale::counts(), {});
  Batch batch;
  for (const Time week : {96, 98, 100}) batch.add("ann", "habit", 1, week * 7 * day);
  for (const Time week : {1, 2, 3, 4}) batch.add("ann", "old habit", 1, week * 7 * day);
  batch.add("ann", "bulk", 50, 690 * day).add("bob", "bulk", 1, 690 * day);
  made.store.write(batch.add("bob", "other", 1, 700 * day));
  const auto list = made.store.recommend("ann", {.again = true});
  CHECK(ids(list) == "habit bulk old habit");
  CHECK(list[0].source == Source::history);
  CHECK(ids(made.store.recommend("ann", {.exclude = {"habit"}, .again = true})) ==
        "bulk old habit");
  CHECK(ids(made.store.recommend(Profile{{"bulk"}}, {.again = true})) == "bulk");
  CHECK(made.store.recommend("stranger", {.again = true}).empty());
  check_error(ErrorKind::invalid_input, "only to recommend",
              [&] { return made.store.similar("bulk", {.again = true}); });
}

}  // namespace
}  // namespace cairn::test
