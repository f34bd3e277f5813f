// What real visitors are shown, since good averages can hide bad lists.

#include <cairn/files.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <set>

#include "tests/support/real_data.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

struct RealSet {
  explicit RealSet(const std::string& name) : store(imported(name)) {
    store.all_ratings([&](std::string_view /*user*/, const std::vector<Rating>& ratings) {
      for (const Rating& rating : ratings) ++raters[rating.item];
    });
  }
  [[nodiscard]] Store imported(const std::string& name) const {
    import_files(folder.path(), std::vector{data_file(name + "/all.csv")});
    return Store::open(folder.path());
  }
  [[nodiscard]] std::vector<std::string> most_rated_first() const {
    std::vector<std::string> items;
    items.reserve(raters.size());
    for (const auto& [item, count] : raters) items.push_back(item);
    std::ranges::stable_sort(items, std::greater(), [&](const auto& id) { return raters.at(id); });
    return items;
  }

  TempFolder folder;
  Store store;
  std::map<std::string, std::size_t> raters;
};

TEST_SUITE("real lists" * doctest::skip(data_folder() == nullptr)) {
  TEST_CASE("a visitor who names one film is not shown mostly blockbusters") {
    const RealSet films("ml-latest-small");
    const std::vector<std::string> ranked = films.most_rated_first();
    const std::set blockbusters(ranked.begin(), ranked.begin() + 50);
    double places = 0;
    double taken = 0;
    for (std::size_t rank = 200; rank < 2000; ++rank) {
      for (const Pick& pick : films.store.recommend(Profile{{ranked[rank], 5}})) {
        places += 1;
        taken += blockbusters.contains(pick.item) ? 1 : 0;
      }
    }
    MESSAGE("the fifty most rated films take ", taken / places, " of the places");
    CHECK(taken / places < 0.5);
  }

  TEST_CASE("Spirited Away leads to other films of its studio") {
    const std::set<std::string> ghibli{"5971", "3000", "31658", "6350", "7099", "26662", "5690"};
    const auto list = RealSet("ml-latest-small").store.recommend(Profile{{"5618", 5}});
    CHECK(std::ranges::count_if(list,
                                [&](const Pick& pick) { return ghibli.contains(pick.item); }) >= 2);
  }

  TEST_CASE("an art-house list grows less popular as novelty rises") {
    const RealSet films("ml-latest-small");
    const Profile visitor{{"1232", 5}, {"7327", 5}, {"6643", 5}, {"1237", 4.5}};
    std::size_t last = SIZE_MAX;
    for (const double novelty : {-0.3, 0.0, 0.3, 0.6, 1.0}) {
      std::size_t raters = 0;
      for (const Pick& pick : films.store.recommend(visitor, {.rule = {.novelty = novelty}})) {
        raters += films.raters.at(pick.item);
      }
      CHECK(raters < std::exchange(last, raters));
    }
  }

  TEST_CASE("a giant account changes few of the others' lists") {
    RealSet films("movietweetings");
    std::map<std::string, std::set<std::string>, std::less<>> before;
    films.store.recommend_all({}, [&](std::string_view user, const std::vector<Pick>& list) {
      for (const Pick& pick : list) before[std::string(user)].insert(pick.item);
    });
    Bulk giant;
    for (const auto& [item, count] : films.raters) giant.add("giant", item, 8);
    while (giant.size() < 200'000) giant.add("giant", "new " + std::to_string(giant.size()), 8);
    films.store.load(std::move(giant));

    double changed = 0;
    for (const auto& [user, items] : before) {
      for (const Pick& pick : films.store.recommend(user))
        changed += items.contains(pick.item) ? 0 : 1;
    }
    const double share = changed / (10 * static_cast<double>(before.size()));
    MESSAGE("it changes ", share, " of the entries");
    CHECK(share < 0.05);
  }
}

}  // namespace
}  // namespace cairn::test
