#include <cairn/cairn.hpp>

#include "storage/catalog/condition.hpp"
#include "storage/format/keys.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <atomic>
#include <map>
#include <random>
#include <set>
#include <thread>

namespace cairn::test {
namespace {

using Texts = std::vector<std::string>;

// Popularity falls from a to e.
struct Shop : TempStore {
  Shop() : TempStore(Scale::unary(), {}) {
    Batch batch;
    for (int user = 0; user < 5; ++user) {
      for (int item = 0; item <= user; ++item) {
        batch.rate(std::to_string(user), std::string(1, static_cast<char>('a' + item)));
      }
    }
    batch.update({"a", "Red bag", Texts{"red", "big"}, {{"price", 25.0}, {"brand", "Acme"}}});
    batch.update({"b", {}, Texts{"red"}, {{"price", "9.5"}, {"brand", "Bolt"}, {"sku", "007"}}});
    batch.update({"c", {}, Texts{"big", "sale"}, {{"price", 20.0}, {"added", "2024-03-01"}}});
    batch.update({"d", {}, {}, {{"price", "unknown"}, {"brand", "A|B"}, {"sku", 7.0}}});
    store.write(batch);
  }

  std::string where(Texts filters) const {
    return ids(store.recommend("stranger", {.filters = std::move(filters)}));
  }
};

TEST_CASE_FIXTURE(Shop, "conditions compare numbers as numbers and text as text") {
  CHECK(where({"price<20"}) == "b");
  CHECK(where({"price <= 20.0"}) == "b c");
  CHECK(where({"price>20"}) == "a");
  CHECK(where({"price>=9.5", "price!=20"}) == "a b");
  CHECK(where({"price=unknown|25"}) == "a d");
  CHECK(where({"brand=Acme|Bolt"}) == "a b");
  CHECK(where({R"(brand=A\|B)"}) == "d");
  CHECK(where({"brand!=Acme"}) == "b c d e");
  CHECK(where({"sku=007"}) == "b");
  CHECK(where({"sku=7"}) == "d");
  CHECK(where({"added>=2024-01-01"}) == "c");
  CHECK(where({"title=Red bag"}) == "a");
  CHECK(where({"tag=red|sale"}) == "a b c");
  CHECK(where({"tag!=red|sale"}) == "d e");
  CHECK(where({"colour=red"}).empty());
  CHECK(ids(store.recommend("stranger", {.tags = {"red", "big"}})) == "a");
  CHECK(ids(store.recommend("0", {.count = 1, .filters = {"price>=20"}})) == "c");
  CHECK(ids(store.similar("e", {.rule = {.similarity = Similarity::jaccard}, .tags = {"big"}})) ==
        "c a");
}

TEST_CASE_FIXTURE(Shop, "a malformed condition or boost says what is wrong with it") {
  const auto refused = [&](const std::string& text, const std::string& cause) {
    check_error(ErrorKind::invalid_input, cause, [&] { where({text}); });
  };
  refused("price", "has none of");
  refused("price!5", "has none of");
  refused("<20", "names no column");
  refused("price<", "lacks a value");
  refused("brand=Acme|", "lacks a value");
  refused("price==20", "second comparison");
  refused("price<20 or 1=1", "second comparison");
  refused("price<1|2", "several values");
  refused("tag>a", "orders tags");
  for (const char* boost : {"tag=sale", "tag=sale:0", "tag=sale:-1", "tag=sale:nan"}) {
    check_error(ErrorKind::invalid_input, "colon and a factor",
                [&] { return store.recommend("0", {.boosts = {boost}}); });
  }
  check_error(ErrorKind::invalid_input, "list of users",
              [&] { return store.audience("a", {.filters = {"price<20"}}); });
}

TEST_CASE_FIXTURE(Shop, "a boost multiplies a score before the cut, and the explanation shows it") {
  for (const char* user : {"0", "stranger"}) {
    const Pick plain = store.recommend(user, {.only = Texts{"c"}}).at(0);
    const Pick boosted =
        store.recommend(user, {.count = 1, .rule = {.explain = true}, .boosts = {"tag=sale:9"}})
            .at(0);
    CHECK(boosted.item == "c");
    CHECK(boosted.score == doctest::Approx(9 * plain.score));
    const Explanation::Part& boost = boosted.because.parts.back();
    CHECK((boost.is_boost && boost.id == "tag=sale"));
    CHECK(boost.amount == doctest::Approx(8 * plain.score));
    double total = boosted.because.remainder;
    for (const Explanation::Part& part : boosted.because.parts) total += part.amount;
    CHECK(total == doctest::Approx(boosted.score));
  }
  CHECK(ids(store.recommend("stranger", {.boosts = {"brand=Acme:0.01"}})) == "b c d e a");
}

TEST_CASE_FIXTURE(Shop, "one part of an entry changes without the rest") {
  store.write(Batch().update({.item = "a", .tags = Texts{"blue"}}));
  store.write(Batch().update({.item = "a", .fields = {{"price", 5.0}, {"brand", std::nullopt}}}));
  CHECK(store.catalog_entry("a") ==
        CatalogEntry{"a", "Red bag", {"blue"}, false, {{"price", 5.0}}});
  store.write(Batch().describe("a", "Bag"));
  CHECK(store.catalog_entry("a") == CatalogEntry{"a", "Bag", {}, false, {{"price", 5.0}}});
  for (const char* name : {"", "a<b", "title", " price"}) {
    CHECK_THROWS_AS(store.write(Batch().update({.item = "a", .fields = {{name, 1.0}}})), Error);
  }
  check_error(ErrorKind::invalid_input, "finite",
              [&] { store.write(Batch().update({.item = "a", .fields = {{"price", HUGE_VAL}}})); });
}

// Two of them share a hash, and so a record.
Texts some_ids(std::size_t count) {
  std::map<storage::Number, std::string> by_hash;
  Texts ids;
  for (int i = 0; ids.empty(); ++i) {
    const std::string id = "x" + std::to_string(i);
    const auto [held, is_new] = by_hash.emplace(storage::keys::hash_of(id), id);
    if (!is_new) ids = {held->second, id};
  }
  while (ids.size() < count) ids.push_back(std::to_string(ids.size()));
  return ids;
}

void change_at_random(Store& store, const std::string& item, std::mt19937& dice) {
  const auto kind = dice() % 9;
  Batch batch;
  if (kind == 0) batch.forget_item(item);
  if (kind == 1) batch.unrate("u", item);
  if (kind == 2) dice() % 3 == 0 ? batch.hide(item) : batch.unhide(item);
  if (kind == 3) batch.describe(item, "", Texts(dice() % 2, std::to_string(dice() % 3)));
  if (kind == 4) batch.update({.item = item, .fields = {{"price", std::nullopt}}});
  if (kind == 5)
    batch.update({.item = item, .fields = {{"price", 1.0 * static_cast<int>(dice() % 9)}}});
  if (kind == 6) batch.update({.item = item, .fields = {{"price", "free"}}});
  if (kind == 7) batch.rate("u", item);
  store.write(batch);
  if (kind != 8) return;
  Bulk row;
  row.add("u", item);
  store.load(std::move(row));
}

TEST_CASE("after any changes, and with any cache, lists hold what a reading of each entry gives") {
  const Texts items = some_ids(12);
  const Texts conditions = {"tag=0", "tag!=1|2", "price<4", "price=free|7"};
  for (const std::size_t cache_bytes : {std::size_t{1} << 20U, std::size_t{2500}, std::size_t{0}}) {
    const TempFolder folder;
    Store store = Store::open(folder.path(), {.scale = Scale::unary(), .cache_bytes = cache_bytes});
    std::mt19937 dice(3);
    for (int round = 0; round < 400; ++round) {
      change_at_random(store, items[dice() % (dice() % 2 == 0 ? 2 : items.size())], dice);
      const std::string& text = conditions[dice() % conditions.size()];
      std::set<std::string> expected;
      for (const std::string& item : items) {
        const CatalogEntry entry = store.catalog_entry(item).value_or(CatalogEntry{item});
        if (store.has_item(item) && !entry.hidden &&
            storage::Condition::parse(text).accepts(entry)) {
          expected.insert(item);
        }
      }
      std::set<std::string> listed;
      for (const Pick& pick : store.recommend("stranger", {.count = 99, .filters = {text}})) {
        listed.insert(pick.item);
      }
      REQUIRE(listed == expected);
    }
    CHECK(store.verify().sound());
  }
}

TEST_CASE_FIXTURE(Shop, "a list sees one state of the catalogue while it changes") {
  const auto move_offer = [&](const char* from, const char* to) {
    store.write(Batch().describe(from, "").describe(to, "", {"offer"}));
  };
  move_offer("a", "b");
  std::atomic<int> wrong = 0;
  {
    std::array<std::jthread, 3> readers;
    for (std::jthread& reader : readers) {
      reader = std::jthread([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          if (store.recommend("stranger", {.tags = {"offer"}}).size() != 1) ++wrong;
        }
      });
    }
    for (int round = 0; round < 100; ++round) {
      move_offer("b", "a");
      move_offer("a", "b");
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("asking for every tag in turn stays within the cache's budget") {
  constexpr std::size_t budget = 200'000;
  const TempFolder folder;
  Store store = Store::open(folder.path(), {.scale = Scale::unary(), .cache_bytes = budget});
  Batch batch;
  for (int item = 0; item < 5000; ++item) {
    const std::string id = std::to_string(item);
    batch.rate("u", id).describe(id, "", {std::to_string(item % 500)});
  }
  store.write(batch);
  for (int tag = 0; tag < 500; ++tag) {
    REQUIRE(store.recommend("stranger", {.count = 99, .tags = {std::to_string(tag)}}).size() == 10);
  }
  CHECK(store.stats().cache_bytes <= budget);
}

}  // namespace
}  // namespace cairn::test
