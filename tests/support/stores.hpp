#pragma once

#include <cairn/store.hpp>

#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "tools/support/temp_folder.hpp"

namespace cairn::test {

/// The scale of most tests.
inline const Scale stars = Scale::interval(1, 5);

Bulk bulk_of(std::span<const Rating> ratings);
Batch batch_of(std::span<const Rating> ratings);
Profile profile_of(std::span<const Rating> ratings);
std::vector<Rating> all_ratings(const Store& store);

struct TableRow {
  std::string user;
  std::vector<double> values;
};

/// Marks an unrated item in table().
inline constexpr double gap = -999;

/// The ratings of a table with a column for each of `items`.
std::vector<Rating> table(const std::vector<std::string>& items,
                          std::initializer_list<TableRow> rows);

/// A new store in a folder that goes with it.
struct TempStore {
  explicit TempStore(const Scale& scale, std::span<const Rating> ratings = {});

  Store* operator->() { return &store; }

  TempFolder folder;
  Store store;
};

}  // namespace cairn::test
