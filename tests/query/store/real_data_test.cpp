#include <cairn/files.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include <map>
#include <set>

#include "tests/support/real_data.hpp"
#include "tools/support/temp_folder.hpp"

namespace cairn::test {
namespace {

Store imported(const TempFolder& folder, const char* name, const char* scale = "1:5") {
  Store store = Store::open(folder.path(), {.scale = Scale::parse(scale)});
  import_files(store, std::vector{data_file(name)});
  return store;
}

double rmse(const Store& store, const std::filesystem::path& held_out, const Rule& rule) {
  std::vector<double> truth;
  read_ratings(held_out, [&](const Row& row) { truth.push_back(row.value); });
  const std::vector<Estimate> estimates = store.predict(read_pairs(held_out), rule);
  double squares = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    squares += std::pow(estimates.at(i).value - truth[i], 2);
  }
  return std::sqrt(squares / static_cast<double>(truth.size()));
}

/// Over the stored users with held-out items, all of which count as relevant.
double ndcg_at_10(const Store& store, const std::filesystem::path& held_out, const Rule& rule) {
  std::map<std::string, std::set<std::string>, std::less<>> relevant;
  for (const auto& [user, item] : read_pairs(held_out)) relevant[user].insert(item);

  constexpr std::size_t cut = 10;
  double sum = 0;
  int users = 0;
  store.recommend_all({.count = cut, .rule = rule},
                      [&](std::string_view user, const std::vector<Pick>& picks) {
                        const auto found = relevant.find(user);
                        if (found == relevant.end()) return;
                        double gain = 0;
                        double ideal = 0;
                        for (std::size_t rank = 0; rank < cut; ++rank) {
                          const double discount = 1 / std::log2(rank + 2);
                          if (found->second.contains(picks.at(rank).item)) gain += discount;
                          if (rank < found->second.size()) ideal += discount;
                        }
                        sum += gain / ideal;
                        ++users;
                      });
  return sum / users;
}

TEST_SUITE("real data" * doctest::skip(data_folder() == nullptr)) {
  TEST_CASE("MovieLens makes the published numbers of entities") {
    CHECK(imported(TempFolder(), "ml-100k/all.csv").stats().entities == 6714);
    CHECK(imported(TempFolder(), "ml-1m/all.csv").stats().entities == 16'912);
  }

  TEST_CASE("each method is accurate on MovieLens 1M") {
    const TempFolder folder;
    const Store trained = imported(folder, "ml-1m/train.csv");
    const auto check = [&](const std::string& name, const Rule& rule, double least_ndcg,
                           double most_error) {
      const double ndcg = ndcg_at_10(trained, data_file("ml-1m/test.csv"), rule);
      const double error = rmse(trained, data_file("ml-1m/test.csv"), rule);
      MESSAGE(name, ": nDCG@10 ", ndcg, ", RMSE ", error);
      CHECK(ndcg >= least_ndcg);
      CHECK(error <= most_error);
    };
    check("default", {}, 0.385, 0.89);
    check("item", {.method = Method::item}, 0.36, 0.857);
    check("unified", {.method = Method::unified}, 0.37, 0.857);
  }

  TEST_CASE("mf is accurate on MovieLens 1M") {
    const TempFolder folder;
    const Store trained = imported(folder, "ml-1m/train.csv");
    CHECK(rmse(trained, data_file("ml-1m/test.csv"), {.method = Method::mf}) <= 0.855);
  }

  TEST_CASE("Star Wars is like its sequels") {
    const TempFolder folder;
    const auto similar = imported(folder, "ml-100k/all.csv").similar("50", {.count = 3});
    for (const char* sequel : {"172", "181"}) {
      CHECK(std::ranges::count(similar, sequel, &Neighbor::id) == 1);
    }
  }

  TEST_CASE("pages of a web site get distinct similarities from visits alone") {
    const TempFolder folder;
    const auto similar = imported(folder, "msweb/all.csv", "unary").similar("Windows 95");
    REQUIRE(similar.size() == 10);
    CHECK(similar.front().id == "Windows Family of OSs");
    CHECK(similar.front().similarity < 1);
    CHECK(std::ranges::adjacent_find(similar, {}, &Neighbor::similarity) == similar.end());
    for (const Neighbor& page : similar) CHECK(page.common >= 10);
  }
}

}  // namespace
}  // namespace cairn::test
