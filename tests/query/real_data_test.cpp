#include <cairn/files.hpp>

#include <doctest/doctest.h>

#include <cmath>
#include <cstdlib>
#include <map>
#include <set>

#include "tests/support/temp_folder.hpp"

namespace cairn::test {
namespace {

const char* data_folder() { return std::getenv("CAIRN_DATA"); }

std::filesystem::path data_file(const char* name) {
  return std::filesystem::path(data_folder()) / name;
}

Store imported(const TempFolder& folder, const char* name) {
  Store store = Store::open(folder.path(), {.scale = Scale::interval(1, 5)});
  import_files(store, std::vector{data_file(name)});
  return store;
}

double rmse(const Store& store, const std::filesystem::path& held_out) {
  std::vector<double> truth;
  read_ratings(held_out, [&](const Row& row) { truth.push_back(row.value); });
  const std::vector<Estimate> estimates = store.predict(read_pairs(held_out));
  double squares = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    squares += std::pow(estimates.at(i).value - truth[i], 2);
  }
  return std::sqrt(squares / static_cast<double>(truth.size()));
}

/// Over the stored users with held-out items, all of which count as relevant.
double ndcg_at_10(const Store& store, const std::filesystem::path& held_out) {
  std::map<std::string, std::set<std::string>, std::less<>> relevant;
  for (const auto& [user, item] : read_pairs(held_out)) relevant[user].insert(item);

  constexpr std::size_t cut = 10;
  double sum = 0;
  int users = 0;
  store.recommend_all({.count = cut}, [&](std::string_view user, const std::vector<Pick>& picks) {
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

  TEST_CASE("the defaults are accurate on MovieLens 1M") {
    const TempFolder folder;
    const Store trained = imported(folder, "ml-1m/train.csv");
    const double ndcg = ndcg_at_10(trained, data_file("ml-1m/test.csv"));
    const double error = rmse(trained, data_file("ml-1m/test.csv"));
    MESSAGE("nDCG@10 ", ndcg, ", RMSE ", error);
    CHECK(ndcg >= 0.385);
    CHECK(error <= 0.89);
  }
}

}  // namespace
}  // namespace cairn::test
