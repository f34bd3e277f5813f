// The table of ListOptions, apart from its rule. CONTRIBUTING.md says how to add a row.

#include "query/rules/option_rows.hpp"

#include <limits>

namespace cairn::options {

Table<ListOptions> list_options() {
  // Small enough that the sum of a count and an offset cannot overflow.
  constexpr Range places{0, std::numeric_limits<std::uint32_t>::max()};
  constexpr const char* items = "lists of items";
  static const std::vector<Option<ListOptions>> table = {
      row<&ListOptions::count>(
          {.name = "n", .help = "How many results to list (default 10)", .range = places}),
      row<&ListOptions::offset>(
          {.name = "offset", .help = "Skip the first N results, for paging", .range = places}),
      row<&ListOptions::tags>({.name = "tag",
                               .help = "List only items with this tag, or with all of several",
                               .type = Type::repeated,
                               .value_name = "TAG",
                               .applies_to = items}),
      row<&ListOptions::filters>(
          {.name = "filter",
           .help = "List only items that meet a condition, such as price<20 or brand=Acme|Bolt",
           .type = Type::repeated,
           .value_name = "CONDITION",
           .applies_to = items}),
      row<&ListOptions::include_rated>(
          {.name = "include-rated",
           .help = "Also list what the user has rated, or who has rated the item",
           .applies_to = "recommend, next and audience"}),
      row<&ListOptions::exclude>({.name = "exclude", .help = "Never list these ids"}),
      row<&ListOptions::only>({.name = "only", .help = "List nothing but these ids"}),
      row<&ListOptions::boosts>(
          {.name = "boost",
           .help = "Multiply the score of items that meet a condition, as in tag=sale:1.5",
           .type = Type::repeated,
           .value_name = "CONDITION:FACTOR",
           .applies_to = items}),
      row<&ListOptions::pins>({.name = "pin",
                               .help = "Put these items first, if they pass the filters",
                               .applies_to = items}),
      row<&ListOptions::variety>(
          {.name = "variety",
           .help = "How far to avoid items like those above them, from 0 to 1",
           .range = {0, 1},
           .applies_to = items}),
      row<&ListOptions::caps>(
          {.name = "cap",
           .help = "List at most N items with the same value in a column, as in brand=2",
           .type = Type::repeated,
           .value_name = "COLUMN=N",
           .applies_to = items}),
      row<&ListOptions::new_items>(
          {.name = "new",
           .help = "Keep N places on each page for items with few or no ratings",
           .range = places,
           .applies_to = items}),
      row<&ListOptions::again>(
          {.name = "again",
           .help = "List only what the user already has, by how likely they are to buy it again",
           .applies_to = "recommend"}),
      row<&ListOptions::saved>({.name = "saved",
                                .help = "Add the options that are saved under this name",
                                .value_name = "NAME",
                                .applies_to = items}),
  };
  return table;
}

}  // namespace cairn::options
