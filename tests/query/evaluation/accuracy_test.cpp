// The accuracy floors of docs/performance.md.

#include <cairn/files.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <random>

#include "tests/support/real_data.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

std::vector<Rating> ratings_in(const std::string& name) {
  std::vector<Rating> ratings;
  read_ratings(data_file(name), [&](const Row& row) {
    ratings.push_back({std::string(row.user), std::string(row.item), row.value});
  });
  return ratings;
}

/// Keeps each rating of the fifty most rated items with one chance, and the rest with another.
std::vector<Rating> thinned(std::vector<Rating> ratings, double head_chance, double tail_chance) {
  std::map<std::string, int> raters;
  for (const Rating& rating : ratings) ++raters[rating.item];
  std::vector<int> counts;
  counts.reserve(raters.size());
  for (const auto& [item, count] : raters) counts.push_back(count);
  std::ranges::sort(counts, std::greater());
  std::mt19937 dice(1);
  std::erase_if(ratings, [&](const Rating& rating) {
    return static_cast<double>(dice()) * 0x1p-32 >=
           (raters[rating.item] >= counts[49] ? head_chance : tail_chance);
  });
  return ratings;
}

void check_thinned(const std::string& set, const char* scale, double head, double tail) {
  TempStore store(Scale::parse(scale), thinned(ratings_in(set + "/all.csv"), head, tail));
  const Split split{.kind = Split::Kind::folds};
  const auto cards = store->evaluate({.split = split}).scorecards;
  double cosine = 0;
  for (const std::size_t k : {50U, 300U, 1000U}) {
    const Rule plain{.similarity = Similarity::cosine_full, .k = k, .novelty = 0};
    cosine =
        std::max(cosine, *store->evaluate({.split = split, .rule = plain}).scorecards[0].all.ndcg);
  }
  MESSAGE(set, " thinned to ", head, " and ", tail, ": default ", *cards[0].all.ndcg,
          ", popularity ", *cards[1].all.ndcg, ", cosine ", cosine);
  CHECK(*cards[0].all.ndcg >= *cards[1].all.ndcg);
  CHECK(*cards[0].all.ndcg >= cosine);
}

TEST_SUITE("accuracy" * doctest::skip(data_folder() == nullptr)) {
  TEST_CASE("the defaults beat the best neighbourhood libraries") {
    struct Bar {
      std::string set;
      double ndcg, rmse;
    };
    for (const Bar& bar :
         {Bar{"ml-100k", 0.386, 0.929}, Bar{"ml-1m", 0.382, 0.893},
          Bar{"ml-latest-small", 0.322, 0.902}, Bar{"movietweetings", 0.121, 1.772},
          Bar{"msweb", 0.528, 0}, Bar{"jester5k", 0, 4.150}}) {
      const TempFolder folder;
      import_files(folder.path(), std::vector{data_file(bar.set + "/train.csv")});
      const Split split{.kind = Split::Kind::given, .test = ratings_in(bar.set + "/test.csv")};
      const Accuracy accuracy =
          Store::open(folder.path()).evaluate({.split = split}).scorecards[0].all;
      MESSAGE(bar.set, ": nDCG@10 ", *accuracy.ndcg, ", RMSE ", accuracy.rmse.value_or(0));
      CHECK(*accuracy.ndcg > bar.ndcg);
      CHECK(accuracy.rmse.value_or(-1) < bar.rmse);
    }
  }

  TEST_CASE("on head-heavy and sparse data the default loses to neither popularity nor cosine") {
    check_thinned("ml-100k", "1:5", 1, 0.1);
    check_thinned("ml-1m", "1:5", 0.2, 0.01);
    check_thinned("movietweetings", "0:10", 0.4, 0.4);
  }

  // A known shortfall, given in docs/performance.md: popularity is ahead here.
  TEST_CASE("nor when every item is thinned alike" * doctest::may_fail()) {
    check_thinned("ml-1m", "1:5", 0.06, 0.06);
  }
}

}  // namespace
}  // namespace cairn::test
