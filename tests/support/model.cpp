#include "tests/support/model.hpp"

#include <functional>
#include <set>
#include <stdexcept>

namespace cairn::test {

void Model::write(const Batch& batch) {
  for (const auto& [action, rating] : batch.changes()) {
    switch (action) {
      case Batch::Action::rate:
      case Batch::Action::put:
        load({&rating, 1});
        break;
      case Batch::Action::add:
      case Batch::Action::add_row:
        throw std::logic_error("the model does not add counts up");
      case Batch::Action::expire:
        std::erase_if(ratings_, [&change = rating](const auto& entry) {
          const Rating& held = entry.second;
          return held.user == change.user && held.item == change.item && held.time &&
                 held.time < change.time;
        });
        break;
      case Batch::Action::unrate:
        unrate(rating.user, rating.item);
        break;
      case Batch::Action::forget_user:
        take(&Rating::user, rating.user);
        break;
      case Batch::Action::forget_item:
        take(&Rating::item, rating.item);
        break;
      case Batch::Action::merge_user:
        merge(&Rating::user, rating.user, rating.item);
        break;
      case Batch::Action::merge_item:
        merge(&Rating::item, rating.user, rating.item);
        break;
      case Batch::Action::save_list:
      case Batch::Action::describe:
      case Batch::Action::hide:
      case Batch::Action::unhide:
        throw std::logic_error("the model keeps no catalogue");
    }
  }
}

std::vector<Rating> Model::take(IdField side, const std::string& id) {
  std::vector<Rating> taken = ratings();
  std::erase_if(taken, [&](const Rating& row) { return row.*side != id; });
  for (const Rating& row : taken) unrate(row.user, row.item);
  return taken;
}

void Model::merge(IdField side, const std::string& from, const std::string& into) {
  std::vector<Rating> moved = take(side, from);
  for (Rating& row : moved) row.*side = into;
  load(moved);
}

LoadSummary Model::load(std::span<const Rating> rows) {
  LoadSummary summary{.rows = rows.size()};
  for (const Rating& row : rows) {
    const auto [place, added] = ratings_.insert({{row.user, row.item}, row});
    Rating& stored = place->second;
    if (added) {
      ++summary.added;
    } else if (row.time && stored.time && *row.time < *stored.time) {
      ++summary.outdated;
    } else {
      stored = row;
      ++summary.replaced;
    }
  }
  return summary;
}

bool Model::unrate(const std::string& user, const std::string& item) {
  return ratings_.erase({user, item}) > 0;
}

std::vector<Rating> Model::ratings() const {
  std::vector<Rating> all;
  all.reserve(ratings_.size());
  for (const auto& [pair, rating] : ratings_) all.push_back(rating);
  return all;
}

Stats Model::stats() const {
  Stats stats;
  for (int level = 1; level <= scale_.levels(); ++level) {
    stats.histogram.push_back({.value = scale_.value_of(level)});
  }

  std::set<std::string> users;
  std::set<std::pair<std::string, int>> entities;
  std::map<std::string, std::uint64_t> raters;
  for (const auto& [pair, rating] : ratings_) {
    const int level = scale_.level_of(rating.value).value();
    users.insert(rating.user);
    entities.emplace(rating.item, level);
    ++raters[rating.item];
    ++stats.histogram[static_cast<std::size_t>(level - 1)].ratings;
  }
  stats.users = users.size();
  stats.items = raters.size();
  stats.ratings = ratings_.size();
  stats.entities = entities.size();

  std::multiset<std::uint64_t, std::greater<>> sizes;
  for (const auto& [item, count] : raters) sizes.insert(count);
  stats.lone_items = sizes.count(1);
  std::uint64_t held = 0;
  for (const std::uint64_t size : sizes) {
    if (2 * held >= stats.ratings) break;
    held += size;
    ++stats.head_items;
  }
  return stats;
}

}  // namespace cairn::test
