#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "tests/support/checks.hpp"
#include "tests/support/random_ratings.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

/// Many users with a few of a few items, so that most similarities and scores tie.
std::vector<Rating> tied_ratings(const Scale& scale) {
  Model model(scale);
  model.load(RandomRatings(scale, {.users = 5000, .items = 25}, 1).ratings(12'000));
  return model.ratings();
}

void write_in_batches(Store& store, std::span<const Rating> ratings) {
  while (!ratings.empty()) {
    const auto part = ratings.first(std::min<std::size_t>(ratings.size(), 1000));
    store.write(batch_of(part));
    ratings = ratings.subspan(part.size());
  }
}

TEST_CASE("the order of arrival changes no answer") {
  for (const Scale& scale : {Scale::unary(), Scale::interval(1, 3)}) {
    INFO("scale ", scale.to_string());
    std::vector<Rating> ratings = tied_ratings(scale);
    TempStore sorted(scale, ratings);

    std::ranges::shuffle(ratings, std::mt19937(2));
    TempStore shuffled(scale);
    shuffled->rate("passer-by", "withdrawn");
    write_in_batches(shuffled.store, std::span(ratings).first(ratings.size() / 2));
    shuffled->load(bulk_of(std::span(ratings).subspan(ratings.size() / 2)));
    shuffled->unrate("passer-by", "withdrawn");

    for (const Rule& rule : {Rule{}, Rule{.preset = Preset::textbook},
                             Rule{.similarity = Similarity::cosine_full, .k = 5},
                             Rule{.preset = Preset::textbook, .similarity = Similarity::cosine}}) {
      const ListOptions options{.count = 30, .rule = rule};
      for (const Rating& row : std::span(ratings).first(40)) {
        CAPTURE(row.user);
        check_same(sorted->neighbors(row.user, options), shuffled->neighbors(row.user, options));
        check_same(sorted->recommend(row.user, options), shuffled->recommend(row.user, options));
        check_same(sorted->predict(row.user, "i1", rule), shuffled->predict(row.user, "i1", rule));
      }
      check_same(sorted->recommend("nobody", options), shuffled->recommend("nobody", options));
    }
  }
}

TEST_CASE("ties rank by id, bytewise") {
  TempStore store(Scale::unary());
  Batch batch;
  for (const char* id : {"é", "b", "9", "B", "10", "007"}) batch.rate(id, "shared").rate(id, id);
  store->write(batch.rate("ann", "shared"));

  CHECK(ids(store->neighbors("ann")) == "007 10 9 B b é");
  CHECK(ids(store->neighbors("ann", {.count = 2})) == "007 10");
  CHECK(ids(store->recommend("ann")) == "007 10 9 B b é");
  CHECK(ids(store->recommend("nobody")) == "shared 007 10 9 B b é");
}

TEST_CASE("of tied peers, an estimate takes the first by id") {
  TempStore store(
      Scale::interval(1, 5),
      table({"a", "b", "c"}, {{"zed", {5, 1, 1}}, {"bob", {5, 1, 4}}, {"cy", {5, 1, 2}}}));
  const Rule rule{.similarity = Similarity::cosine, .k = 1, .center = Center::none};
  CHECK(store->predict(Profile{{"a", 5}, {"b", 1}}, "c", rule).value == doctest::Approx(4));
}

}  // namespace
}  // namespace cairn::test
