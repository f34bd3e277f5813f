#include <cairn/store.hpp>

#include <doctest/doctest.h>

#include <optional>

#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"
#include "tools/support/temp_folder.hpp"

namespace cairn::test {
namespace {

Store films(const TempFolder& folder, std::size_t cache_bytes = OpenOptions().cache_bytes) {
  Store store =
      Store::open(folder.path(), {.scale = Scale::interval(1, 5), .cache_bytes = cache_bytes});
  store.write(batch_of(table({"a", "b", "c"}, {{"ann", {5, gap, gap}}, {"bob", {5, 5, 3}}})));
  store.write(Batch().describe("b", "Old title"));
  return store;
}

TEST_CASE("a snapshot answers from its own state, whatever is written and cached afterwards") {
  for (const std::size_t cache_bytes : {std::size_t{0}, OpenOptions().cache_bytes}) {
    const TempFolder folder;
    Store store = films(folder, cache_bytes);
    const auto before = store.recommend("ann");
    const auto by_items = store.recommend("ann", {.rule = {.method = Method::item}});
    const Store snapshot = store.snapshot();

    store.write(Batch().describe("b", "New title").hide("c").forget_user("bob").rate("cy", "d", 4));
    store.save_settings({Rule{.center = Center::mean}, {}});
    CHECK(ids(store.recommend("ann")) == "d");

    CHECK(ids(before) == "b c");
    check_same(snapshot.recommend("ann"), before);
    check_same(snapshot.snapshot().recommend("ann"), before);
    check_same(snapshot.recommend("ann", {.rule = {.method = Method::item}}), by_items);
    CHECK(snapshot.catalog_entry("b")->title == "Old title");
    CHECK(snapshot.ratings_by("bob").size() == 3);
    CHECK(snapshot.stats().ratings == 4);
    CHECK(snapshot.settings() == Settings());
    CHECK_FALSE(snapshot.has_user("cy"));
  }
}

TEST_CASE("a snapshot refuses every change") {
  const TempFolder folder;
  const Store store = films(folder);
  Store snapshot = store.snapshot();
  for (const auto& change : std::vector<std::function<void()>>{
           [&] { snapshot.rate("ann", "b", 1); }, [&] { snapshot.hide("a"); },
           [&] { snapshot.submit(Batch(), {}); }, [&] { snapshot.load(Bulk()); },
           [&] { snapshot.save_settings({}); }, [&] { snapshot.tune(); },
           [&] { snapshot.precompute({.method = Method::item}); }, [&] { snapshot.refresh(); },
           [&] { snapshot.rescale(Scale::interval(0, 5)); }, [&] { snapshot.compact(); },
           [&] { snapshot.repair(); }}) {
    check_error(ErrorKind::read_only, "snapshot", change);
  }
}

TEST_CASE("a snapshot keeps the folder open until it is destroyed") {
  const TempFolder folder;
  std::optional<Store> snapshot = films(folder).snapshot();
  CHECK(ids(snapshot->recommend("ann")) == "b c");
  snapshot.reset();
  Store::open(folder.path()).rate("ann", "b", 2);
}

}  // namespace
}  // namespace cairn::test
