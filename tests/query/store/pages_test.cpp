#include <cairn/cairn.hpp>

#include "tests/support/stores.hpp"
#include "tests/support/text_files.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <random>

namespace cairn::test {
namespace {

// Checks the pages that `read` gives, by cursor and by offset, against the whole sequence.
template <class Entry>
void check_pages(const std::vector<Entry>& all, std::size_t count, const auto& read) {
  std::vector<Entry> walked;
  for (std::optional<std::string> after = ""; after;) {
    const Page<Entry> page = read(PageOptions{.count = count, .after = *after});
    CHECK(page.total == all.size());
    CHECK(page.entries == read(PageOptions{.count = count, .offset = walked.size()}).entries);
    REQUIRE(page.entries.size() == std::min(count, all.size() - walked.size()));
    walked.insert(walked.end(), page.entries.begin(), page.entries.end());
    after = page.next;
  }
  CHECK(walked == all);
  CHECK(read(PageOptions{.offset = SIZE_MAX}).entries.empty());
  CHECK(read(PageOptions{.count = 0}).entries.empty());
}

TEST_CASE("pages of the catalogue follow it as it grows and shrinks") {
  TempStore made(Scale::unary(), {});
  Store& store = made.store;
  std::mt19937 dice(1);
  // Enough ids for the tree to have three levels, and then too few for two.
  for (const unsigned keeps_of_100 : {100U, 30U, 0U}) {
    Batch batch;
    for (int i = 0; i < 13'000; ++i) {
      const std::string id = fmt::format("{:05}", i);
      if (dice() % 100 >= keeps_of_100 && i % 300 != 0) {
        batch.forget_item(id);
      } else if (keeps_of_100 == 100) {
        i % 7 == 0 ? batch.hide(id) : batch.describe(id, "title");
      }
    }
    store.write(batch);
    check_pages(store.catalog(), 2500, [&](const auto& page) { return store.catalog_page(page); });
    CHECK(store.verify().sound());
  }
  CHECK(store.repair().complete());
  check_pages(store.catalog(), 7, [&](const auto& page) { return store.catalog_page(page); });
  CHECK(store.verify().sound());
}

TEST_CASE("a cursor outlives its id, and a forgotten id leaves the order") {
  TempStore made(Scale::unary(), {});
  Batch batch;
  for (int i = 100; i < 500; ++i) batch.describe(fmt::format("a{}", i), "title");
  made.store.write(batch.describe("QZXJWVK", "first of all"));
  const auto first = made.store.catalog_page({.count = 1});
  REQUIRE(first.next == "QZXJWVK");
  made.store.write(Batch().forget_item("QZXJWVK"));
  CHECK(made.store.catalog_page({.count = 1, .after = *first.next}).entries.at(0).item == "a100");
  made.store.compact();
  for (const auto& file : std::filesystem::directory_iterator(made.folder.path())) {
    if (file.is_regular_file()) CHECK(read_text(file).find("QZXJWVK") == std::string::npos);
  }
}

TEST_CASE("pages of a user's or an item's ratings are parts of the whole list") {
  TempStore made(Scale::interval(1, 5), {});
  Store& store = made.store;
  std::mt19937 dice(2);
  Batch batch;
  for (int i = 0; i < 600; ++i) {
    const std::string other = fmt::format("a long common prefix {}", dice());
    batch.rate(other, "item", 1 + (i % 5), i).rate("user", other, 1 + (i % 5), i);
  }
  store.write(batch);
  check_pages(store.ratings_of("item"), 70,
              [&](const auto& page) { return store.ratings_of_page("item", page); });
  check_pages(store.ratings_by("user"), 100,
              [&](const auto& page) { return store.ratings_by_page("user", page); });
  CHECK(store.ratings_of_page("nothing").total == 0);
}

}  // namespace
}  // namespace cairn::test
