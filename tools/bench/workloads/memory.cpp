// What the cache holds once everything has been read. Raise --cache-mb if it reaches the budget.

#include "tools/bench/machine.hpp"
#include "tools/bench/net_bytes.hpp"
#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

void measure_cache(benchmark::State& state, const Dataset& data) {
  std::size_t bytes = 0;
  while (state.KeepRunning()) bytes = cached_bytes(data.folder(), data.settings().cache_mb << 20U);
  state.counters["cache_mb"] = static_cast<double>(bytes) / (1U << 20U);
  state.counters["disk_mb"] = static_cast<double>(data.store().stats().disk_bytes) / (1U << 20U);
  state.counters["process_peak_mb"] = peak_memory_mb();
}

const bool added = add_workload("memory/all_cached", measure_cache);

}  // namespace
}  // namespace cairn::bench
