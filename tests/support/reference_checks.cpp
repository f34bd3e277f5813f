// The checks of checks.hpp that compare a store's answers with the reference formulas.

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "tests/support/checks.hpp"
#include "tests/support/reference/formulas.hpp"

namespace cairn::test {
namespace {

using reference::Answers;
using reference::Blend;
using reference::Matrix;
using reference::Subject;

constexpr double rounding = 1e-6;
/// Agreement, and lists ranked by their neighbours' support, weigh arcs in 16-bit fixed point.
constexpr double fixed_point = 1e-3;

doctest::Approx near(double value, double tolerance) {
  return doctest::Approx(value).epsilon(tolerance);
}

double tolerance_of(const reference::Method& method) {
  return method.similarity == Similarity::agreement ? fixed_point : rounding;
}

struct Ranked {
  std::string id;
  double value;
};

/// `list` is the best `count` of `expected`. Values within the tolerance may swap places.
void check_ranking(const std::vector<Ranked>& list, Answers expected, std::size_t count,
                   double tolerance) {
  REQUIRE(list.size() <= count);
  CHECK(std::ranges::is_sorted(list, [](const Ranked& a, const Ranked& b) {
    return std::tie(b.value, a.id) < std::tie(a.value, b.id);
  }));
  for (const Ranked& entry : list) {
    INFO("listed: ", entry.id);
    const auto answer = expected.extract(entry.id);
    REQUIRE_FALSE(answer.empty());
    if (answer.mapped().settled) CHECK(entry.value == near(answer.mapped().value, tolerance));
  }
  for (const auto& left_out : expected) {
    if (!left_out.second.settled) continue;
    INFO("left out: ", left_out.first, " at ", left_out.second.value);
    REQUIRE(list.size() == count);
    CHECK(left_out.second.value <= near(list.back().value, tolerance));
  }
}

/// Returns the store's own choice of peers, with the reference's similarities.
Answers check_peers(const std::vector<Neighbor>& peers, const Matrix& matrix,
                    const Subject& subject, const reference::Method& method, std::size_t count) {
  const Answers expected = reference::similarities(matrix, subject, method);
  std::vector<Ranked> list;
  list.reserve(peers.size());
  for (const Neighbor& peer : peers) list.push_back({peer.id, peer.similarity});
  check_ranking(list, expected, count, tolerance_of(method));
  Answers chosen;
  for (const Neighbor& peer : peers) {
    chosen[peer.id] = expected.at(peer.id);
    CHECK(peer.common == chosen[peer.id].support);
  }
  return chosen;
}

/// One side of a rule, as `neighbors` and `similar` take it.
ListOptions peers_of(Rule rule, Method side, std::size_t k) {
  rule.method = side;
  rule.blend.reset();
  rule.sharpness = rule.novelty = rule.ridge = std::nullopt;
  rule.refit.reset();
  return {.count = k, .rule = rule};
}

/// `ask_peers` gives the store's own choice of neighbours, since fixed point may move the cut.
template <class AskPeers>
Answers expected_list(const Matrix& matrix, const Subject& subject, const Blend& blend,
                      AskPeers ask_peers) {
  if (blend.either().by_estimate) return reference::Estimates(matrix, subject, blend).of_unrated();
  Answers by_items;
  if (blend.item) by_items = reference::item_offers(matrix, subject, *blend.item);
  if (!blend.user) return by_items;
  const reference::Method& method = *blend.user;
  std::size_t k = method.k;
  Answers neighbors = check_peers(ask_peers(k), matrix, subject, method, k);
  std::size_t ratings = 0;
  for (const auto& [user, similarity] : neighbors) ratings += matrix.users().at(user).row.size();
  if (method.takes_more_peers && !matrix.is_transposed() && neighbors.size() == k &&
      ratings < 4000) {
    k = std::min<std::size_t>(1200, k * 4000 / ratings);
    neighbors = check_peers(ask_peers(k), matrix, subject, method, k);
  }
  const Answers by_users = reference::offers(matrix, subject, neighbors, method);
  return blend.item ? reference::blended_offers(by_users, by_items, blend.item_share) : by_users;
}

template <class Entry, class AskPeers>
void check_scores(const std::vector<Entry>& list, std::string Entry::* id, const Matrix& matrix,
                  const Subject& subject, const Blend& blend, std::size_t count,
                  AskPeers ask_peers) {
  CHECK(list.size() == std::min(count, matrix.items().size() - subject.row.size()));
  Answers expected = expected_list(matrix, subject, blend, ask_peers);
  const auto is_scored = [](const Entry& entry) { return entry.source == Source::neighbors; };
  CHECK(std::ranges::is_partitioned(list, is_scored));

  std::set<std::string> seen;
  std::vector<Ranked> from_peers;
  for (const Entry& entry : list) {
    CHECK(seen.insert(entry.*id).second);
    CHECK(matrix.items().contains(entry.*id));
    CHECK_FALSE(subject.row.contains(entry.*id));
    CHECK(std::isfinite(entry.score));
    if (is_scored(entry)) from_peers.push_back({entry.*id, entry.score});
    if (const auto answer = expected.find(entry.*id);
        answer != expected.end() && answer->second.settled) {
      CHECK(is_scored(entry));
    }
  }
  if (blend.either().by_estimate) {
    return check_ranking(from_peers, expected, count, tolerance_of(blend.either()));
  }
  // Support has no unit of its own, so it is compared as a share of the best.
  double best = 1e-30;
  for (const auto& [name, answer] : expected) best = std::max(best, answer.value);
  for (auto& [name, answer] : expected) answer.value /= best;
  for (Ranked& entry : from_peers) entry.value /= best;
  check_ranking(from_peers, expected, count, fixed_point);
}

/// Questions about an item are item-based unless the rule says otherwise.
Blend turned_blend(Rule rule) {
  rule.method = rule.method.value_or(Method::item);
  return reference::list_blend(rule).transposed();
}

}  // namespace

void check_neighbors(const Store& store, const Matrix& matrix, Target target,
                     const ListOptions& options) {
  check_peers(store.neighbors(target, options), matrix,
              matrix.subject(target, options.rule.half_life),
              reference::list_blend(options.rule).either(), options.count);
}

void check_similar(const Store& store, const Matrix& matrix, const std::string& item,
                   const ListOptions& options) {
  check_peers(store.similar(item, options), matrix.transposed(), matrix.item(item),
              turned_blend(options.rule).either(), options.count);
}

void check_estimates(const Store& store, const Matrix& matrix, Target target,
                     const std::vector<std::string>& items, const Rule& rule) {
  const Blend blend = reference::rating_blend(rule);
  const Subject subject = matrix.subject(target, rule.half_life);
  const reference::Estimates estimates(matrix, subject, blend);
  for (const std::string& item : items) {
    CAPTURE(item);
    const auto expected = estimates.of(matrix.item(item));
    const Estimate actual = store.predict(target, item, rule);
    CHECK(actual.neighbors == expected.support);
    CHECK(actual.source == (expected.support > 0 ? Source::neighbors : Source::baseline));
    if (expected.settled) CHECK(actual.value == near(expected.value, tolerance_of(blend.either())));
  }
}

void check_list(const Store& store, const Matrix& matrix, Target target,
                const ListOptions& options) {
  check_scores(store.recommend(target, options), &Pick::item, matrix,
               matrix.subject(target, options.rule.half_life), reference::list_blend(options.rule),
               options.count, [&](std::size_t k) {
                 return store.neighbors(target, peers_of(options.rule, Method::user, k));
               });
}

void check_audience(const Store& store, const Matrix& matrix, const std::string& item,
                    const ListOptions& options) {
  // Unlike `similar`, an audience compares items by agreement unless the rule says otherwise.
  Blend blend = turned_blend(options.rule);
  Rule peers = options.rule;
  if (blend.user && !blend.user->by_estimate && !peers.similarity) {
    peers.similarity = Similarity::agreement;
    blend.user = turned_blend(peers).user;
  }
  check_scores(store.audience(item, options), &Prospect::user, matrix.transposed(),
               matrix.item(item), blend, options.count, [&](std::size_t k) {
                 return store.similar(item, peers_of(peers, Method::item, k));
               });
}

}  // namespace cairn::test
