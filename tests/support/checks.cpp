#include "tests/support/checks.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "tests/support/reference/formulas.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

using reference::Answers;

constexpr double rounding = 1e-6;
/// Agreement, and lists ranked by their neighbours' support, weigh arcs in 16-bit fixed point.
constexpr double fixed_point = 1e-3;

doctest::Approx near(double value, double tolerance = rounding) {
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
  REQUIRE(list.size() == std::min(count, expected.size()));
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
    INFO("left out: ", left_out.first);
    if (left_out.second.settled) CHECK(left_out.second.value <= near(list.back().value, tolerance));
  }
}

void check_stats(const Stats& actual, const Stats& expected) {
  CHECK(actual.users == expected.users);
  CHECK(actual.items == expected.items);
  CHECK(actual.ratings == expected.ratings);
  CHECK(actual.entities == expected.entities);
  CHECK(actual.head_items == expected.head_items);
  CHECK(actual.lone_items == expected.lone_items);
  CHECK(std::ranges::equal(actual.histogram, expected.histogram, [](const auto& a, const auto& b) {
    return a.value == b.value && a.ratings == b.ratings;
  }));
}

/// Looks up a spread of the ids: with a tiny cache, each costs several reads.
template <class Lookup>
void check_lookups(const std::vector<Rating>& ratings, std::string Rating::* id, Lookup lookup) {
  std::map<std::string, std::vector<Rating>> groups;
  for (const Rating& rating : ratings) groups[rating.*id].push_back(rating);
  const std::size_t stride = 1 + (groups.size() / 64);
  std::size_t position = 0;
  for (const auto& [key, group] : groups) {
    if (position++ % stride == 0) CHECK(lookup(key) == group);
  }
}

/// The store's own choice of neighbours, with the reference's similarities: fixed point may move
/// the cut, and check_neighbors() holds that choice to account.
Answers chosen_neighbors(const Store& store, const reference::Matrix& matrix, Target target,
                         const Rule& rule) {
  const auto method = reference::list_method(rule);
  const ListOptions options{.count = method.k, .rule = rule};
  check_neighbors(store, matrix, target, options);
  const Answers similar = reference::similarities(matrix, matrix.subject(target), method);
  Answers chosen;
  for (const Neighbor& neighbor : store.neighbors(target, options)) {
    chosen[neighbor.id] = similar.at(neighbor.id);
  }
  return chosen;
}

template <class Entry>
std::string joined(const std::vector<Entry>& list, std::string Entry::* id) {
  std::string text;
  for (const Entry& entry : list) text += (text.empty() ? "" : " ") + entry.*id;
  return text;
}

}  // namespace

void check_contents(const Store& store, const Model& model) {
  const std::vector<Rating> expected = model.ratings();
  REQUIRE(all_ratings(store) == expected);
  check_stats(store.stats(), model.stats());

  check_lookups(expected, &Rating::user, [&](const auto& id) { return store.ratings_by(id); });
  check_lookups(expected, &Rating::item, [&](const auto& id) { return store.ratings_of(id); });
}

void check_neighbors(const Store& store, const reference::Matrix& matrix, Target target,
                     const ListOptions& options) {
  const auto method = reference::list_method(options.rule);
  const Answers expected = reference::similarities(matrix, matrix.subject(target), method);
  std::vector<Ranked> list;
  for (const Neighbor& neighbor : store.neighbors(target, options)) {
    list.push_back({neighbor.id, neighbor.similarity});
    if (expected.contains(neighbor.id)) CHECK(neighbor.common == expected.at(neighbor.id).support);
  }
  check_ranking(list, expected, options.count, tolerance_of(method));
}

void check_estimates(const Store& store, const reference::Matrix& matrix, Target target,
                     const std::vector<std::string>& items, const Rule& rule) {
  const auto method = reference::rating_method(rule);
  const auto subject = matrix.subject(target);
  const Answers similar = reference::similarities(matrix, subject, method);
  for (const std::string& item : items) {
    CAPTURE(item);
    const auto expected = reference::estimate(matrix, subject, similar, item, method);
    const Estimate actual = store.predict(target, item, rule);
    CHECK(actual.neighbors == expected.support);
    CHECK(actual.source == (expected.support > 0 ? Source::neighbors : Source::baseline));
    if (expected.settled) CHECK(actual.value == near(expected.value, tolerance_of(method)));
  }
}

void check_list(const Store& store, const reference::Matrix& matrix, Target target,
                const ListOptions& options) {
  const Rule& rule = options.rule;
  const auto method = reference::list_method(rule);
  const auto subject = matrix.subject(target);
  const Answers expected =
      method.by_estimate ? reference::estimates(matrix, subject, method)
                         : reference::offers(matrix, subject,
                                             chosen_neighbors(store, matrix, target, rule), method);

  std::set<std::string> unrated;
  for (const auto& [item, raters] : matrix.items()) {
    if (!subject.row.contains(item)) unrated.insert(item);
  }
  const std::vector<Pick> picks = store.recommend(target, options);
  CHECK(picks.size() == std::min(options.count, unrated.size()));
  CHECK(std::ranges::is_partitioned(
      picks, [](const Pick& pick) { return pick.source == Source::neighbors; }));

  std::vector<Ranked> from_neighbors;
  for (const Pick& pick : picks) {
    CHECK(unrated.erase(pick.item) == 1);
    CHECK(std::isfinite(pick.score));
    if (pick.source == Source::neighbors) from_neighbors.push_back({pick.item, pick.score});
  }
  check_ranking(from_neighbors, expected, options.count,
                method.by_estimate ? tolerance_of(method) : fixed_point);
}

void check_same(const std::vector<Neighbor>& left, const std::vector<Neighbor>& right) {
  REQUIRE(ids(left) == ids(right));
  for (std::size_t rank = 0; rank < left.size(); ++rank) {
    CHECK(left[rank].similarity == near(right[rank].similarity));
    CHECK(left[rank].common == right[rank].common);
  }
}

void check_same(const std::vector<Pick>& left, const std::vector<Pick>& right) {
  REQUIRE(ids(left) == ids(right));
  for (std::size_t rank = 0; rank < left.size(); ++rank) {
    CHECK(left[rank].score == near(right[rank].score));
    CHECK(left[rank].source == right[rank].source);
  }
}

void check_same(const Estimate& left, const Estimate& right) {
  CHECK(left.value == near(right.value));
  CHECK(left.neighbors == right.neighbors);
  CHECK(left.source == right.source);
}

std::string ids(const std::vector<Neighbor>& neighbors) { return joined(neighbors, &Neighbor::id); }
std::string ids(const std::vector<Pick>& picks) { return joined(picks, &Pick::item); }

void check_error(ErrorKind kind, const std::string& words, const std::function<void()>& action) {
  try {
    action();
    FAIL_CHECK("no Error that says: ", words);
  } catch (const Error& error) {
    const std::string message = error.what();
    CAPTURE(message);
    CHECK(error.kind() == kind);
    CHECK(message.find(words) != std::string::npos);
  }
}

}  // namespace cairn::test
