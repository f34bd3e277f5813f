#include <doctest/doctest.h>

#include <fstream>
#include <iterator>
#include <limits>

#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

const std::vector<Rating> held{{"ann", "Alien", 5, 100}};

void check_unchanged(const Store& store) {
  Model model(stars);
  model.load(held);
  check_contents(store, model);
}

/// Every way of writing refuses the rating, and the good row that comes with it.
void check_refused(const Rating& bad, const std::string& words) {
  TempStore store(stars, held);
  const std::vector<Rating> rows{{"bob", "Heat", 3}, bad};
  check_error(ErrorKind::invalid_input, words, [&] { store->rate(bad.user, bad.item, bad.value); });
  check_error(ErrorKind::invalid_input, words, [&] { store->write(batch_of(rows)); });
  check_error(ErrorKind::invalid_input, words, [&] { store->load(bulk_of(rows)); });
  check_unchanged(store.store);
  check_unchanged(Store::open(store.folder.path(), {.mode = OpenMode::read_only}));
}

TEST_CASE("a value off the scale is refused and changes nothing") {
  check_refused({"ann", "Alien", 6}, "1:5");
  check_refused({"ann", "Ran", 0}, "1:5");
  check_refused({"cy", "Alien", 3.5}, "3.5");
  check_refused({"cy", "Ran", std::numeric_limits<double>::quiet_NaN()}, "nan");
  check_refused({"cy", "Ran", std::numeric_limits<double>::infinity()}, "inf");
}

TEST_CASE("a bad id is refused and changes nothing") {
  check_refused({"", "Alien", 3}, "empty");
  check_refused({"ann", "", 3}, "empty");
  check_refused({"caf\xE9", "Alien", 3}, "UTF-8");
  check_refused({"ann", "\xC0\x80", 3}, "UTF-8");
  check_refused({"ann", std::string(max_id_bytes + 1, 'x'), 3}, std::to_string(max_id_bytes));
}

TEST_CASE("ids are kept byte for byte") {
  const std::string longest(max_id_bytes, 'x');
  const std::vector<Rating> ratings{
      {"007", "千と千尋", 1}, {"7", "a,\"b\"\n", 2}, {"7 ", longest, 3}, {longest, "7", 4}};
  CHECK(all_ratings(TempStore(stars, ratings).store) == ratings);
}

TEST_CASE("a refused row leaves a Bulk as it was") {
  Bulk bulk(stars);
  bulk.add("ann", "Alien", 5, 100);
  check_error(ErrorKind::invalid_input, "1:5", [&] { bulk.add("bob", "Heat", 9); });
  check_error(ErrorKind::invalid_input, "empty", [&] { bulk.add("cy", "", 3); });
  CHECK(bulk.size() == 1);

  TempStore store(stars);
  store->load(std::move(bulk));
  check_unchanged(store.store);
}

TEST_CASE("a bad query is refused") {
  TempStore store(stars, held);
  check_error(ErrorKind::invalid_input, "1:5",
              [&] { (void)store->recommend(Profile{{"Alien", 9}}); });
  check_error(ErrorKind::invalid_input, "k",
              [&] { (void)store->predict("ann", "Alien", {.k = 0}); });
  check_error(ErrorKind::invalid_input, "shrink",
              [&] { (void)store->neighbors("ann", {.rule = {.shrink = -1}}); });
}

TEST_CASE("a missing store is not created by accident") {
  const TempFolder folder;
  const auto path = folder / "absent";
  for (const auto mode : {OpenMode::must_exist, OpenMode::read_only}) {
    check_error(ErrorKind::no_store, path,
                [&] { Store::open(path, {.scale = stars, .mode = mode}); });
  }
  CHECK_THROWS_AS(Store::open(path), Error);
  CHECK_FALSE(std::filesystem::exists(path));
}

TEST_CASE("a folder that is not a store is left alone") {
  const TempFolder folder;
  std::ofstream(folder / "notes.txt") << "mine";
  CHECK_FALSE(Store::exists(folder.path()));
  for (const auto mode : {OpenMode::create_if_missing, OpenMode::must_exist, OpenMode::read_only}) {
    check_error(ErrorKind::no_store, folder.path(),
                [&] { Store::open(folder.path(), {.scale = stars, .mode = mode}); });
  }
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("a scale that differs from the stored one is refused") {
  const TempFolder folder;
  Store::open(folder.path(), {.scale = stars}).load(bulk_of(held));
  CHECK(Store::exists(folder.path()));
  check_error(ErrorKind::invalid_input, "1:5",
              [&] { Store::open(folder.path(), {.scale = Scale::interval(1, 10)}); });

  const Store store = Store::open(folder.path());
  CHECK(store.scale() == stars);
  check_unchanged(store);
}

TEST_CASE("a store has one writer, and a reader cannot write") {
  TempStore writer(stars, held);
  check_error(ErrorKind::in_use, writer.folder.path(), [&] { Store::open(writer.folder.path()); });

  Store reader = Store::open(writer.folder.path(), {.mode = OpenMode::read_only});
  check_error(ErrorKind::read_only, "read", [&] { reader.rate("bob", "Heat", 3); });
  check_error(ErrorKind::read_only, "read", [&] { reader.unrate("ann", "Alien"); });
  check_error(ErrorKind::read_only, "read", [&] { reader.load(bulk_of(held)); });

  writer->rate("bob", "Heat", 3);
  check_unchanged(reader);
}

}  // namespace
}  // namespace cairn::test
