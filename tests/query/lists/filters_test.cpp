#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

namespace cairn::test {
namespace {

using Ids = std::vector<std::string>;
using Ask = std::function<Ids(const ListOptions&)>;

template <class Entry>
Ids ids_of(const std::vector<Entry>& list, std::string Entry::* id) {
  Ids found;
  for (const Entry& entry : list) found.push_back(entry.*id);
  return found;
}

bool is_even(std::string_view id) { return id.back() % 2 == 0; }

/// Users and items are both named 0 to 39. Even items are tagged so.
struct TaggedShop : TempStore {
  TaggedShop() : TempStore(Scale::interval(1, 5)) {
    std::mt19937 random(1);  // NOLINT(*-msc*)
    Batch batch;
    for (int i = 0; i < 240; ++i) {
      batch.rate(std::to_string(i % 40), std::to_string(random() % 40),
                 static_cast<double>(1 + (random() % 5)));
    }
    for (int item = 0; item < 40; item += 2) batch.describe(std::to_string(item), "", {"even"});
    store.write(batch);
  }

  /// The list of "1" among all that one of the _all calls gives.
  template <class Entry>
  Ask from_all(void (Store::*all)(const ListOptions&, const ListVisitor<Entry>&) const,
               std::string Entry::* id) {
    return [this, all, id](const ListOptions& options) {
      Ids found;
      (store.*all)(options, [&](std::string_view about, const std::vector<Entry>& list) {
        if (about == "1") found = ids_of(list, id);
      });
      return found;
    };
  }

  std::vector<Ask> item_lists() {
    const auto recommend = [this](const char* user, const Rule& rule) -> Ask {
      return [this, user, rule](ListOptions options) {
        options.rule = rule;
        return ids_of(store.recommend(user, options), &Pick::item);
      };
    };
    std::vector<Ask> lists{
        recommend("stranger", {}),
        recommend("1", {.preset = Preset::textbook}),
        recommend("1", {.preset = Preset::textbook, .method = Method::unified}),
        [this](const auto& options) { return ids_of(store.similar("1", options), &Neighbor::id); },
        from_all(&Store::recommend_all, &Pick::item),
        from_all(&Store::similar_all, &Neighbor::id)};
    for (const Method method :
         {Method::user, Method::item, Method::unified, Method::svd, Method::pca, Method::mf}) {
      lists.push_back(recommend("1", {.method = method}));
    }
    return lists;
  }

  std::vector<Ask> user_lists() {
    return {[this](const auto& options) {
              return ids_of(store.audience("1", options), &Prospect::user);
            },
            [this](const auto& options) {
              return ids_of(store.neighbors("1", options), &Neighbor::id);
            },
            from_all(&Store::neighbors_all, &Neighbor::id)};
  }
};

/// A filtered list is the whole list with the others struck out, whatever the page.
void check_pages(const Ask& ask, Ids whole, ListOptions options,
                 const std::function<bool(const std::string&)>& eligible) {
  std::erase_if(whole, std::not_fn(eligible));
  REQUIRE(whole.size() > 3);
  options.count = 3;
  CHECK(ask(options) == Ids(whole.begin(), whole.begin() + 3));
  options.offset = 3;
  options.count = SIZE_MAX;
  CHECK(ask(options) == Ids(whole.begin() + 3, whole.end()));
  options.offset = SIZE_MAX;
  CHECK(ask(options).empty());
}

void check_id_filters(const Ask& ask) {
  const Ids whole = ask({.count = 99});
  Ids evens{"unknown"};
  std::ranges::copy_if(whole, std::back_inserter(evens), is_even);
  check_pages(ask, whole, {}, [](const auto&) { return true; });
  check_pages(ask, whole, {.exclude = evens}, std::not_fn(is_even));
  check_pages(ask, whole, {.only = evens}, is_even);
  check_pages(ask, whole, {.where = is_even}, is_even);
  CHECK(ask({.only = Ids()}).empty());
  CHECK(ask({.exclude = evens, .where = is_even}).empty());
}

TEST_CASE_FIXTURE(TaggedShop, "filters apply before the cut on every list of items") {
  for (const Ask& ask : item_lists()) {
    check_id_filters(ask);
    check_pages(ask, ask({.count = 99}), {.tag = "even"}, is_even);
    CHECK(ask({.tag = "unknown"}).empty());
  }
}

TEST_CASE_FIXTURE(TaggedShop,
                  "filters apply before the cut on every list of users, but a tag cannot") {
  for (const Ask& ask : user_lists()) {
    check_id_filters(ask);
    check_error(ErrorKind::invalid_input, "only items have tags", [&] { ask({.tag = "even"}); });
  }
  CHECK(store.trace("1", {.offset = 1}).cases.at(0).neighbor.id == store.neighbors("1").at(1).id);
}

TEST_CASE_FIXTURE(TaggedShop,
                  "a hidden item leaves every list, stored models' too, and comes back") {
  store.precompute({.method = Method::item});
  store.precompute({.method = Method::mf});
  for (const Ask& ask : item_lists()) {
    const Ids whole = ask({.count = 99});
    const std::string best = whole.at(0) == "1" ? whole.at(1) : whole.at(0);
    store.hide(best);
    check_pages(ask, whole, {}, [&](const std::string& id) { return id != best; });
    CHECK(ask({.only = Ids{best}}).empty());
    CHECK(store.recommend("1", {.only = Ids{best}, .include_rated = true}).empty());
    store.unhide(best);
    CHECK(ask({.count = 99}) == whole);
  }
  store.hide("1");
  CHECK(from_all(&Store::similar_all, &Neighbor::id)({}).empty());
  CHECK_FALSE(store.similar("1").empty());
}

TEST_CASE_FIXTURE(TaggedShop, "a hidden item is not given as a reason, and its share is kept") {
  const ListOptions options{.count = 1, .rule = {.explain = true}};
  const Pick before = store.recommend("1", options).at(0);
  const std::string reason = before.because.parts.at(0).id;
  store.hide(reason);
  const Pick after = store.recommend("1", options).at(0);
  double total = after.because.remainder;
  for (const auto& part : after.because.parts) total += part.amount;
  CHECK(total == doctest::Approx(before.score));
  CHECK(std::ranges::count(after.because.parts, reason, &Explanation::Part::id) == 0);
}

TEST_CASE_FIXTURE(TaggedShop, "what was rated is listed only with include_rated") {
  const Ids items = ids_of(store.ratings_by("1"), &Rating::item);
  CHECK(store.recommend("1", {.only = items}).empty());
  CHECK(store.recommend("1", {.only = items, .include_rated = true}).size() == items.size());
  CHECK_THROWS_AS(static_cast<void>(store.similar("1", {.include_rated = true})), Error);
  const Ids users = ids_of(store.ratings_of("1"), &Rating::user);
  CHECK(store.audience("1", {.only = users}).empty());
  CHECK(store.audience("1", {.count = 99, .only = users, .include_rated = true}).size() ==
        users.size());
}

}  // namespace
}  // namespace cairn::test
