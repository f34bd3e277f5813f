#include "tests/support/checks.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

doctest::Approx near(double value) { return doctest::Approx(value).epsilon(1e-6); }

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

template <class Entry>
std::string joined(const std::vector<Entry>& list, std::string Entry::* id) {
  std::string text;
  for (const Entry& entry : list) text += (text.empty() ? "" : " ") + entry.*id;
  return text;
}

template <class Entry>
void check_same_scores(const std::vector<Entry>& left, const std::vector<Entry>& right) {
  REQUIRE(ids(left) == ids(right));
  for (std::size_t rank = 0; rank < left.size(); ++rank) {
    CHECK(left[rank].score == near(right[rank].score));
    CHECK(left[rank].source == right[rank].source);
  }
}

}  // namespace

void check_contents(const Store& store, const Model& model) {
  const std::vector<Rating> expected = model.ratings();
  REQUIRE(all_ratings(store) == expected);
  check_stats(store.stats(), model.stats());

  check_lookups(expected, &Rating::user, [&](const auto& id) { return store.ratings_by(id); });
  check_lookups(expected, &Rating::item, [&](const auto& id) { return store.ratings_of(id); });
}

void check_same(const std::vector<Neighbor>& left, const std::vector<Neighbor>& right) {
  REQUIRE(ids(left) == ids(right));
  for (std::size_t rank = 0; rank < left.size(); ++rank) {
    CHECK(left[rank].similarity == near(right[rank].similarity));
    CHECK(left[rank].common == right[rank].common);
  }
}

void check_same(const std::vector<Pick>& left, const std::vector<Pick>& right) {
  check_same_scores(left, right);
}

void check_same(const std::vector<Prospect>& left, const std::vector<Prospect>& right) {
  check_same_scores(left, right);
}

void check_same(const Estimate& left, const Estimate& right) {
  CHECK(left.value == near(right.value));
  CHECK(left.neighbors == right.neighbors);
  CHECK(left.source == right.source);
}

std::string ids(const std::vector<Neighbor>& neighbors) { return joined(neighbors, &Neighbor::id); }
std::string ids(const std::vector<Pick>& picks) { return joined(picks, &Pick::item); }
std::string ids(const std::vector<Prospect>& users) { return joined(users, &Prospect::user); }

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
