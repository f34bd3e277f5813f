#include "tools/bench/table.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace cairn::bench {

Table Table::of(const Store& store) {
  Table table{store.scale()};
  absl::flat_hash_map<std::string, std::uint32_t> item_numbers;
  store.all_ratings([&](std::string_view user, const std::vector<Rating>& ratings) {
    std::vector<std::pair<std::uint32_t, std::uint8_t>> cells;
    for (const Rating& rating : ratings) {
      const auto [place, added] = item_numbers.try_emplace(rating.item, item_numbers.size());
      if (added) table.item_ids.push_back(rating.item);
      cells.emplace_back(place->second, table.scale.level_of(rating.value).value());
    }
    std::ranges::sort(cells);

    Case& row = table.cases.emplace_back();
    row.id = user;
    row.items.resize(cells.size());
    row.levels.resize(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) std::tie(row.items[i], row.levels[i]) = cells[i];
  });
  return table;
}

std::uint32_t Table::number_of(const std::string& user) const {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(cases, user, {}, &Case::id) -
                                    cases.begin());
}

Bulk Table::bulk() const {
  Bulk bulk(scale);
  for (const Case& row : cases) {
    for (std::size_t i = 0; i < row.items.size(); ++i) {
      bulk.add(row.id, item_ids[row.items[i]], scale.value_of(row.levels[i]));
    }
  }
  return bulk;
}

}  // namespace cairn::bench
