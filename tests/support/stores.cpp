#include "tests/support/stores.hpp"

namespace cairn::test {

Bulk bulk_of(std::span<const Rating> ratings) {
  Bulk bulk;
  for (const Rating& row : ratings) bulk.add(row.user, row.item, row.value, row.time);
  return bulk;
}

Batch batch_of(std::span<const Rating> ratings) {
  Batch batch;
  for (const Rating& row : ratings) batch.put(row);
  return batch;
}

Profile profile_of(std::span<const Rating> ratings) {
  Profile profile;
  for (const Rating& row : ratings) profile.push_back({row.item, row.value});
  return profile;
}

std::vector<Rating> all_ratings(const Store& store) {
  std::vector<Rating> all;
  store.all_ratings([&](std::string_view, const std::vector<Rating>& ratings) {
    all.insert(all.end(), ratings.begin(), ratings.end());
  });
  return all;
}

std::vector<Rating> table(const std::vector<std::string>& items,
                          std::initializer_list<TableRow> rows) {
  std::vector<Rating> ratings;
  for (const auto& [user, values] : rows) {
    for (std::size_t column = 0; column < items.size(); ++column) {
      if (values.at(column) != gap) ratings.push_back({user, items[column], values[column]});
    }
  }
  return ratings;
}

TempStore::TempStore(const Scale& scale, std::span<const Rating> ratings)
    : store(Store::open(folder.path(), {.scale = scale})) {
  if (!ratings.empty()) store.load(bulk_of(ratings));
}

}  // namespace cairn::test
