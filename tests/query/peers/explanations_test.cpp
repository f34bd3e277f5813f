#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "tests/support/checks.hpp"
#include "tests/support/random_ratings.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

// Not a step of 1, so that a part left in levels would show.
const Scale half_stars = Scale::parse("0.5:5:0.5");

TempStore crowded_store() {
  return TempStore(half_stars,
                   RandomRatings(half_stars, {.users = 120, .items = 50}, 3).ratings(2000));
}

const std::vector<Rule> list_rules{{},
                                   {.preset = Preset::textbook},
                                   {.similarity = Similarity::jaccard},
                                   {.center = Center::zscore},
                                   {.method = Method::item},
                                   {.method = Method::item, .center = Center::baseline},
                                   {.method = Method::unified}};
const std::vector<Rule> rating_rules{{},
                                     {.preset = Preset::textbook},
                                     {.center = Center::zscore, .negative = true},
                                     {.vote = true},
                                     {.method = Method::item},
                                     {.preset = Preset::textbook, .method = Method::item},
                                     {.method = Method::unified}};

Rule explained(Rule rule, bool name_users = false) {
  rule.explain = true;
  rule.name_users = name_users;
  return rule;
}

/// Holds explanations to what they may name, and counts what they did name.
struct Auditor {
  void audit(const Explanation& because, double score) {
    CHECK(because.parts.size() <= 5);
    CHECK(std::ranges::is_sorted(because.parts, std::greater{},
                                 [](const auto& part) { return std::abs(part.amount); }));
    double total = because.remainder;
    std::set<std::string> seen;
    for (const Explanation::Part& part : because.parts) {
      CAPTURE(part.id);
      total += part.amount;
      CHECK(seen.insert(part.id).second);
      CHECK((part.is_user ? may_name_users && part.id.starts_with('u') : items.contains(part.id)));
      ++(part.is_user ? users_named : items_named);
    }
    CHECK(total == doctest::Approx(score).epsilon(1e-9));
  }

  std::set<std::string> items;
  bool may_name_users = false;
  int users_named = 0;
  int items_named = 0;
};

Auditor auditor_of(const std::vector<Rating>& ratings, bool may_name_users) {
  Auditor auditor{.items = {}, .may_name_users = may_name_users};
  for (const Rating& rating : ratings) auditor.items.insert(rating.item);
  return auditor;
}

TEST_CASE("a list is explained by the asker's own ratings, and names users only when asked") {
  auto store = crowded_store();
  const auto ratings = store->ratings_by("u1");
  const Profile profile = profile_of(ratings);
  for (std::size_t place = 0; place < list_rules.size(); ++place) {
    CAPTURE(place);
    const Rule& rule = list_rules[place];
    for (const Target target : {Target("u1"), Target(profile)}) {
      for (const bool name_users : {false, true}) {
        Auditor auditor = auditor_of(ratings, name_users);
        const auto picks = store->recommend(target, {.rule = explained(rule, name_users)});
        check_same(picks, store->recommend(target, {.rule = rule}));
        for (const Pick& pick : picks) auditor.audit(pick.because, pick.score);
        CHECK((name_users && rule.method != Method::item ? auditor.users_named
                                                         : auditor.items_named) > 0);
      }
    }
  }
}

TEST_CASE("an estimate's explanation adds up to it") {
  auto store = crowded_store();
  for (std::size_t place = 0; place < rating_rules.size(); ++place) {
    CAPTURE(place);
    const Rule& rule = rating_rules[place];
    for (const bool name_users : {false, true}) {
      Auditor auditor = auditor_of(store->ratings_by("u1"), name_users);
      for (const char* item : {"i0", "i5", "i12", "i20", "unknown"}) {
        const Estimate estimate = store->predict("u1", item, explained(rule, name_users));
        check_same(estimate, store->predict("u1", item, rule));
        auditor.audit(estimate.because, estimate.value);
      }
      if (!rule.vote) CHECK(auditor.items_named + auditor.users_named > 0);
    }
  }
}

TEST_CASE("neighbours, similar items and audiences are explained too") {
  auto store = crowded_store();
  for (const bool name_users : {false, true}) {
    CAPTURE(name_users);
    const ListOptions options{.rule = explained({}, name_users)};
    Auditor own = auditor_of(store->ratings_by("u1"), name_users);
    for (const Neighbor& user : store->neighbors("u1", options))
      own.audit(user.because, user.similarity);
    CHECK(own.items_named > 0);

    for (const Prospect& prospect : store->audience("i3", options)) {
      Auditor theirs = auditor_of(store->ratings_by(prospect.user), name_users);
      theirs.audit(prospect.because, prospect.score);
      CHECK(theirs.items_named > 0);
    }
  }

  Auditor raters = auditor_of({}, true);
  for (const Neighbor& item : store->similar("i3", {.rule = explained({}, true)}))
    raters.audit(item.because, item.similarity);
  CHECK(raters.users_named > 0);
}

TEST_CASE("a part is what its peer adds") {
  TempStore store(
      Scale::interval(1, 5),
      table({"a", "b", "c"}, {{"ann", {5, gap, gap}}, {"bob", {5, 4, gap}}, {"cy", {4, 2, 1}}}));
  // Their Jaccard similarities of 1/2 and 1/3 make weights of 0.6 and 0.4.
  const Rule rule{.similarity = Similarity::jaccard, .center = Center::none};
  const Explanation because = store->predict("ann", "b", explained(rule, true)).because;
  REQUIRE(because.parts.size() == 2);
  CHECK(because.parts[0].id == "bob");
  CHECK(because.parts[0].amount == doctest::Approx(2.4));
  CHECK(because.parts[1].id == "cy");
  CHECK(because.parts[1].amount == doctest::Approx(0.8));
  CHECK(because.remainder == doctest::Approx(0));
}

TEST_CASE("a fallback is all remainder, and nothing is explained unasked") {
  auto store = crowded_store();
  const Pick popular = store->recommend("nobody", {.rule = explained({})}).at(0);
  CHECK(popular.because.parts.empty());
  CHECK(popular.because.remainder == popular.score);
  CHECK(store->recommend("u1").at(0).because.parts.empty());
}

}  // namespace
}  // namespace cairn::test
