// The table of ListOptions, apart from its rule. CONTRIBUTING.md says how to add a row.

#include "query/rules/option_rows.hpp"

#include <limits>

namespace cairn::options {

Table<ListOptions> list_options() {
  // Small enough that the sum of a count and an offset cannot overflow.
  constexpr Range places{0, std::numeric_limits<std::uint32_t>::max()};
  static const std::vector<Option<ListOptions>> table = {
      row<&ListOptions::count>(
          {.name = "n", .help = "How many results to list (default 10)", .range = places}),
      row<&ListOptions::offset>(
          {.name = "offset", .help = "Skip the first N results, for paging", .range = places}),
      row<&ListOptions::tag>({.name = "tag",
                              .help = "List only items with this tag",
                              .value_name = "TAG",
                              .applies_to = "lists of items"}),
      row<&ListOptions::include_rated>(
          {.name = "include-rated",
           .help = "Also list what the user has rated, or who has rated the item",
           .applies_to = "recommend, next and audience"}),
      row<&ListOptions::exclude>({.name = "exclude", .help = "Never list these ids"}),
      row<&ListOptions::only>({.name = "only", .help = "List nothing but these ids"}),
  };
  return table;
}

}  // namespace cairn::options
