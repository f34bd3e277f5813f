#include <doctest/doctest.h>

#include <limits>

#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

using enum Method;
using enum Similarity;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

TempStore few_films() {
  return TempStore(Scale::interval(1, 5),
                   table({"Alien", "Heat"}, {{"ann", {5, gap}}, {"bob", {4, 2}}}));
}

using Ask = void (*)(Store&, const Rule&);
void predict(Store& store, const Rule& rule) { (void)store.predict("ann", "Heat", rule); }
void recommend(Store& store, const Rule& rule) { (void)store.recommend("ann", {.rule = rule}); }
void neighbors(Store& store, const Rule& rule) { (void)store.neighbors("ann", {.rule = rule}); }
void similar(Store& store, const Rule& rule) { (void)store.similar("Heat", {.rule = rule}); }
void audience(Store& store, const Rule& rule) { (void)store.audience("Heat", {.rule = rule}); }
void precompute(Store& store, const Rule& rule) { store.precompute(rule); }

struct Refusal {
  Rule rule;
  std::string reason;
};

void check_refused(std::initializer_list<Ask> questions, const std::vector<Refusal>& refusals) {
  auto store = few_films();
  for (const Refusal& refusal : refusals) {
    CAPTURE(refusal.reason);
    for (const Ask ask : questions) {
      check_error(ErrorKind::invalid_input, refusal.reason,
                  [&] { ask(store.store, refusal.rule); });
    }
  }
}

TEST_CASE("a number out of range is refused") {
  check_refused({predict, recommend, neighbors, similar, audience},
                {{{.k = 0}, "k must be"},
                 {{.shrink = not_a_number}, "shrink must be"},
                 {{.amplify = 0}, "amplify must be"},
                 {{.amplify = not_a_number}, "amplify must be"},
                 {{.significance = -1}, "significance must be"},
                 {{.method = unified, .blend = 1.5}, "blend must be"},
                 {{.method = svd, .dimensions = 0}, "dimensions must be"}});
}

TEST_CASE("an option of another method or similarity is refused") {
  check_refused({predict, recommend, neighbors, similar, audience},
                {{{.blend = 0.5}, "only to the method unified"},
                 {{.dimensions = 5}, "only to the methods svd, pca and mf"},
                 {{.fill = Fill::row}, "only to the methods svd and pca"},
                 {{.method = mf, .reduce = Reduce::users}, "only to the methods svd and pca"},
                 {{.method = svd, .covariance = Entries::observed}, "only to the method pca"},
                 {{.method = svd, .similarity = pearson}, "plain cosine"},
                 {{.similarity = jaccard, .idf = true}, "idf weights"},
                 {{.similarity = pearson_pairwise, .idf = true}, "idf weights"}});
  check_refused({predict, recommend, audience},
                {{{.method = mf, .k = 5}, "not from peers"},
                 {{.method = user, .similarity = adjusted_cosine}, "compare items"},
                 {{.method = unified, .similarity = residual}, "compare items"},
                 {{.center = Center::mean, .vote = true}, "no center"},
                 {{.method = unified, .vote = true}, "cannot be blended"}});
}

TEST_CASE("an option with no bearing on the question is refused") {
  check_refused({neighbors, similar}, {{{.center = Center::mean}, "no bearing"},
                                       {{.vote = true}, "no bearing"},
                                       {{.clip = true}, "no bearing"},
                                       {{.method = unified}, "this method compares"}});
  check_refused({neighbors}, {{{.method = item}, "this method compares items"}});
  check_refused({similar}, {{{.method = user}, "this method compares users"}});
  check_refused({recommend, audience},
                {{{.negative = true}, "name a center"}, {{.clip = true}, "name a center"}});
  check_refused({recommend}, {{{.method = item, .similarity = agreement, .center = Center::mean},
                               "not symmetric"}});
  check_refused({precompute}, {{{}, "needs a method"},
                               {{.method = item, .explain = true}, "no answers to explain"}});
}

TEST_CASE("an explanation that could only name users needs leave to") {
  check_refused({similar}, {{{.explain = true}, "name-users"}});
  check_refused({audience}, {{{.method = user, .explain = true}, "name-users"}});
}

}  // namespace
}  // namespace cairn::test
