// The accuracy floors of docs/performance.md.

#include <cairn/files.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <random>

#include "tests/support/real_data.hpp"
#include "tests/support/stores.hpp"
#include "tests/support/tastes.hpp"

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

struct Contest {
  double usual, popularity, cosine;
};

Contest on_thinned(const std::string& set, const char* scale, double head, double tail) {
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
  return {*cards[0].all.ndcg, *cards[1].all.ndcg, cosine};
}

TEST_CASE("on made-up tastes, the defaults keep their accuracy") {
  TempStore store(Scale::interval(1, 5), ratings_with_tastes(1000, 1));
  const auto cards = store->evaluate().scorecards;
  const Accuracy quick = store->evaluate({.rule = {.preset = Preset::quick}}).scorecards[0].all;
  const Accuracy& usual = cards[0].all;
  const Accuracy& popularity = cards[1].all;
  const Accuracy& biases = cards[2].all;
  MESSAGE("nDCG@10 ", *usual.ndcg, ", quick ", *quick.ndcg, ", popularity ", *popularity.ndcg,
          "; RMSE ", *usual.rmse, ", biases ", *biases.rmse);
  CHECK(*usual.ndcg > 0.32);
  CHECK(*quick.ndcg > 0.27);
  CHECK(*usual.rmse < 0.71);
  CHECK(*usual.popular_share < *popularity.popular_share / 2);
}

TEST_CASE("with liked_only, a withheld dislike is no hit") {
  TempStore store(Scale::interval(1, 5),
                  table({"a", "b", "c"},
                        {{"ann", {5, gap, gap}}, {"bob", {5, 5, gap}}, {"cy", {gap, gap, 5}}}));
  EvaluationOptions options{
      .split = {.kind = Split::Kind::given, .test = {{"ann", "b", 2}, {"ann", "c", 4}}},
      .count = 1};
  CHECK(store->evaluate(options).scorecards[0].all.precision == 1);
  options.liked_only = true;
  CHECK(store->evaluate(options).scorecards[0].all.precision == 0);
}

TEST_CASE("counts have no rating error") {
  TempStore store(Scale::counts(), ratings_with_tastes(50, 1));
  for (const Scorecard& card : store->evaluate().scorecards) {
    CHECK(card.all.ndcg);
    CHECK_FALSE(card.all.rmse);
  }
}

Accuracy accuracy_on(const std::string& set, std::size_t count) {
  const TempFolder folder;
  import_files(folder.path(), std::vector{data_file(set + "/train.csv")});
  const Split split{.kind = Split::Kind::given, .test = ratings_in(set + "/test.csv")};
  return Store::open(folder.path()).evaluate({.split = split, .count = count}).scorecards[0].all;
}

TEST_SUITE("accuracy" * doctest::skip(data_folder() == nullptr)) {
  TEST_CASE("the defaults keep their accuracy on real ratings") {
    struct Floor {
      std::string set;
      double ndcg, rmse;
    };
    // A floor of 0 is none.
    for (const Floor& floor :
         {Floor{"ml-100k", 0.437, 0.9145}, Floor{"ml-1m", 0.419, 0.8855},
          Floor{"ml-latest-small", 0.367, 0.8555}, Floor{"movietweetings", 0.138, 1.5495},
          Floor{"msweb", 0.559, 0}, Floor{"epinions", 0.045, 0}, Floor{"jester5k", 0, 4.1095}}) {
      const Accuracy accuracy = accuracy_on(floor.set, 10);
      MESSAGE(floor.set, ": nDCG@10 ", *accuracy.ndcg, ", RMSE ", accuracy.rmse.value_or(0));
      CHECK(*accuracy.ndcg > floor.ndcg);
      if (floor.rmse > 0) CHECK(*accuracy.rmse < floor.rmse);
    }
  }

  TEST_CASE("the default list beats LightGCN's published recall on Gowalla") {
    const Accuracy accuracy = accuracy_on("gowalla", 20);
    MESSAGE("Recall@20 ", *accuracy.recall, ", nDCG@20 ", *accuracy.ndcg);
    CHECK(*accuracy.recall > 0.185);
    CHECK(*accuracy.ndcg > 0.152);
  }

  TEST_CASE("on head-heavy and sparse data the default loses to neither popularity nor cosine") {
    for (const Contest& ndcg :
         {on_thinned("ml-100k", "1:5", 1, 0.1), on_thinned("ml-1m", "1:5", 0.2, 0.01),
          on_thinned("movietweetings", "0:10", 0.4, 0.4)}) {
      CHECK(ndcg.usual >= ndcg.popularity);
      CHECK(ndcg.usual >= ndcg.cosine);
    }
  }

  // Popularity is ahead of both here, as docs/performance.md says.
  TEST_CASE("when users share almost nothing, the default does not lose to cosine") {
    const Contest ndcg = on_thinned("ml-1m", "1:5", 0.06, 0.06);
    CHECK(ndcg.usual >= ndcg.cosine);
  }
}

}  // namespace
}  // namespace cairn::test
