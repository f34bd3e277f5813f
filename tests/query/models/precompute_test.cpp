#include <doctest/doctest.h>

#include <algorithm>
#include <future>
#include <optional>

#include "tests/support/checks.hpp"
#include "tests/support/random_ratings.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

const Rule by_items{.method = Method::item};
const ListOptions all_by_items{.count = 1000, .rule = by_items};

std::vector<Rating> crowd() {
  return RandomRatings(stars, {.users = 150, .items = 60}, 5).ratings(1500);
}

Pick top_pick(const Store& store, const Rule& rule = by_items) {
  return store.recommend("u1", {.rule = rule}).at(0);
}

TEST_CASE("stored item peers answer as live ones do, and count the ratings changed since") {
  TempStore store(stars, crowd());
  const auto live = store->recommend("u1", all_by_items);
  CHECK_FALSE(live.at(0).lag);

  const ModelSummary summary = store->precompute(by_items);
  CHECK(summary.groups == store->stats().items);
  CHECK(summary.bytes > 0);
  check_same(store->recommend("u1", all_by_items), live);
  CHECK(top_pick(store.store).lag == 0);

  store->write(Batch().rate("new", "i1", 4).rate("new", "i2", 5));
  CHECK(top_pick(store.store).lag == 2);
  store->unrate("new", "i1");
  store->unrate("new", "never rated");
  CHECK(top_pick(store.store).lag == 3);
  store->load(bulk_of(std::vector<Rating>{{"newer", "i1", 3}}));
  CHECK(top_pick(store.store).lag == 4);
  CHECK_FALSE(top_pick(store.store, {}).lag);

  store->precompute(by_items);
  CHECK(top_pick(store.store).lag == 0);
}

TEST_CASE("stored user peers give the audience that live ones do") {
  TempStore store(stars, crowd());
  const ListOptions options{.rule = {.method = Method::user}};
  const auto live = store->audience("i9", options);
  CHECK(store->precompute(options.rule).groups == store->stats().users);
  const auto stored = store->audience("i9", options);
  check_same(stored, live);
  CHECK(stored.at(0).lag == 0);
}

TEST_CASE("a stored model answers only a query that agrees with it") {
  TempStore store(stars, crowd());
  const Rule jaccard{.method = Method::item, .similarity = Similarity::jaccard, .k = 7};
  const auto live = store->recommend("u1", {.rule = jaccard});
  store->precompute(jaccard);
  check_same(store->recommend("u1", {.rule = by_items}), live);
  CHECK(top_pick(store.store, jaccard).lag == 0);
  CHECK_FALSE(top_pick(store.store, {.method = Method::item, .k = 8}).lag);
  CHECK_FALSE(top_pick(store.store, {.method = Method::item, .similarity = Similarity::msd}).lag);
}

TEST_CASE("a stored model uses the asker's current ratings") {
  TempStore store(stars, crowd());
  store->precompute(by_items);
  const auto before = store->recommend("u1", all_by_items);
  store->rate("u1", before.at(0).item, 5);
  const auto after = store->recommend("u1", all_by_items);
  CHECK(after.size() == before.size() - 1);
  CHECK(after.at(0).item != before[0].item);
  CHECK(after.at(0).score > before.at(1).score);

  auto ratings = store->ratings_by("u1");
  check_same(store->recommend(profile_of(ratings), all_by_items), after);
  for (Rating& rating : ratings) rating.user = "newcomer";
  store->write(batch_of(ratings));
  check_same(store->recommend("newcomer", all_by_items), after);
}

TEST_CASE("a stored model never shows a forgotten id, nor passes its peers to a new one") {
  TempStore store(stars, crowd());
  store->precompute(by_items);
  store->precompute({.method = Method::user});
  const ListOptions items{.count = 1000, .rule = {.method = Method::item, .explain = true}};
  const ListOptions users{.count = 1000,
                          .rule = {.method = Method::user, .explain = true, .name_users = true}};
  const Pick pick = store->recommend("u1", items).at(0);
  const Prospect prospect = store->audience("i9", users).at(0);
  const std::vector<std::string> gone{pick.item, pick.because.parts.at(0).id, prospect.user,
                                      prospect.because.parts.at(0).id};
  store->write(
      Batch().forget_item(gone[0]).forget_item(gone[1]).forget_user(gone[2]).forget_user(gone[3]));

  const auto check_all = [&](const auto& list, auto id) {
    REQUIRE_FALSE(list.empty());
    for (const auto& entry : list) {
      CHECK(std::ranges::count(gone, entry.*id) == 0);
      if constexpr (requires { entry.source; }) {
        if (entry.*id == "fresh") CHECK(entry.source == Source::popular);
      }
      for (const auto& part : entry.because.parts) CHECK(std::ranges::count(gone, part.id) == 0);
    }
  };
  for (int round = 0; round < 2; ++round) {
    check_all(store->recommend("u1", items), &Pick::item);
    check_all(store->audience("i9", users), &Prospect::user);
    check_all(store->similar("i9", all_by_items), &Neighbor::id);
    store->compact();
    store->rate("fresh", "fresh", 5);
  }
}

TEST_CASE("a stored model survives reopening, compaction and backup") {
  const TempFolder folder;
  std::optional store = Store::open(folder / "store", {.scale = stars});
  store->load(bulk_of(crowd()));
  store->precompute(by_items);
  store->rate("u2", "i30", 5);
  const auto expected = store->recommend("u1", all_by_items);
  const auto check = [&](const Store& other) {
    check_same(other.recommend("u1", all_by_items), expected);
    CHECK(top_pick(other).lag == 1);
  };

  Store reader = Store::open(folder / "store", {.mode = OpenMode::read_only});
  check(reader);
  check_error(ErrorKind::read_only, "read", [&] { reader.precompute(by_items); });
  store.reset();
  store = Store::open(folder / "store");
  check(*store);
  store->compact();
  check(*store);
  store->backup(folder / "copy");
  check(Store::open(folder / "copy"));
  CHECK(store->verify().faults.empty());
}

TEST_CASE("queries and writes go on during the offline phase, whose progress reaches 1") {
  TempStore store(stars, crowd());
  std::vector<double> shares;
  std::future<std::size_t> beside;
  auto status = std::future_status::timeout;
  store->precompute(by_items, [&](double done) {
    shares.push_back(done);
    if (beside.valid()) return;
    beside = std::async(std::launch::async, [&] {
      store->rate("new", "i1", 5);
      return store->recommend("new", {.rule = by_items}).size();
    });
    status = beside.wait_for(std::chrono::seconds(60));
  });
  CHECK(status == std::future_status::ready);
  CHECK(beside.get() == 10);
  CHECK(top_pick(store.store).lag == 1);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.front() >= 0);
  CHECK(shares.back() == 1);
}

TEST_CASE("a large store asks for precompute") {
  std::vector<Rating> ratings;
  for (std::uint64_t i = 0; i <= max_groups_without_model; ++i) {
    ratings.push_back({"u" + std::to_string(i / 3), "i" + std::to_string(i), 4});
  }
  TempStore store(stars, ratings);
  check_error(ErrorKind::invalid_input, "precompute", [&] { top_pick(store.store); });
  CHECK(ids(store->similar("i0")) == "i1 i2");
}

}  // namespace
}  // namespace cairn::test
