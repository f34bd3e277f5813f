// The table of OpenOptions, apart from the scale. CONTRIBUTING.md says how to add a row.

#include "query/rules/option_rows.hpp"

#include <limits>

namespace cairn::options {

Table<OpenOptions> open_options() {
  static const std::vector<Option<OpenOptions>> table = {
      row<&OpenOptions::mode>({.name = "mode",
                               .help = "Whether to create a missing store, and whether to write",
                               .choices = {{"create_if_missing", OpenMode::create_if_missing},
                                           {"must_exist", OpenMode::must_exist},
                                           {"read_only", OpenMode::read_only}}}),
      row<&OpenOptions::cache_bytes>(
          {.name = "cache-bytes", .help = "The memory budget of the cache (default 512 MB)"}),
      row<&OpenOptions::threads>(
          {.name = "threads",
           .help = "Threads for imports, batches and large queries (default: one for each core)",
           .range = {0, std::numeric_limits<std::uint32_t>::max()}}),
      row<&OpenOptions::durability>(
          {.name = "durability",
           .help = "Whether a write waits for the disk (default synced)",
           .choices = {{"synced", Durability::synced}, {"unsynced", Durability::unsynced}}}),
      row<&OpenOptions::queue_changes>(
          {.name = "queue-changes", .help = "Writers wait while this many changes are queued"}),
  };
  return table;
}

}  // namespace cairn::options
