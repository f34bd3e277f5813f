// The table of PageOptions.

#include "query/rules/option_rows.hpp"

namespace cairn::options {

Table<PageOptions> page_options() {
  static const std::vector<Option<PageOptions>> table = {
      row<&PageOptions::count>({.name = "n", .help = "How many rows a page holds"}),
      row<&PageOptions::after>({.name = "after",
                                .help = "Start after this id, the last of the page before",
                                .value_name = "ID"}),
      row<&PageOptions::offset>({.name = "offset", .help = "Skip the first N rows"}),
  };
  return table;
}

}  // namespace cairn::options
