#include "tools/bench/questions.hpp"

#include <algorithm>
#include <map>
#include <random>
#include <stdexcept>

namespace cairn::bench {
namespace {

/// Enough for a median, and few enough that the largest user is quick to time.
constexpr std::size_t repeats_of_one_user = 20;

/// Those with the lowest hashes, in that order.
std::vector<std::string> draw_users(const Store& store, std::size_t count) {
  std::map<std::size_t, std::string> lowest;
  visit_users(store, [&](std::string_view user) {
    lowest.try_emplace(std::hash<std::string_view>{}(user), user);
    if (lowest.size() > count) lowest.erase(std::prev(lowest.end()));
  });
  std::vector<std::string> users;
  users.reserve(lowest.size());
  for (auto& [hash, user] : lowest) users.push_back(std::move(user));
  return users;
}

}  // namespace

// An unknown item's audience is the active users, and a filter that takes none is offered them all.
void visit_users(const Store& store, const std::function<void(std::string_view)>& visit) {
  std::string unknown = "?";
  while (store.has_item(unknown)) unknown += '?';
  const auto refuse = [&](std::string_view user) {
    visit(user);
    return false;
  };
  static_cast<void>(
      store.audience(unknown, {.rule = {.preset = Preset::untuned}, .where = refuse}));
}

Questions Questions::about(const Store& store, std::size_t count,
                           const std::optional<std::string>& only_user) {
  Questions asked;
  asked.users = draw_users(store, count);
  if (asked.users.empty()) throw std::runtime_error("there are no ratings to ask about");
  std::mt19937 random(1);
  for (const std::string& user : asked.users) {
    const std::vector<Rating> profile = store.ratings_by(user);
    asked.items.push_back(profile[random() % profile.size()].item);
    asked.ratings.insert(asked.ratings.end(), profile.begin(), profile.end());
  }

  std::vector<Rating> own;
  if (only_user) {
    own = store.ratings_by(*only_user);
    if (own.empty()) throw std::runtime_error("user " + *only_user + " has no ratings");
    asked.users.assign(std::min(count, repeats_of_one_user), *only_user);
  }
  const std::vector<Rating>& held = only_user ? own : asked.ratings;
  for (std::size_t i = 0; i < held.size(); i += 4) {
    asked.pairs.push_back({held[i].user, asked.ratings[random() % asked.ratings.size()].item});
  }
  std::ranges::shuffle(asked.pairs, random);
  return asked;
}

}  // namespace cairn::bench
