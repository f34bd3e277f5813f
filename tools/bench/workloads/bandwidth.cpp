// Neighbour search as a share of one core's read bandwidth from memory, timed in turns. The share
// can pass 1 if the arcs fit the CPU's caches, or if Cairn has more threads.

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

#include "tools/bench/net_bytes.hpp"
#include "tools/bench/rules.hpp"
#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

constexpr std::size_t turns = 5;

/// Far larger than a CPU's caches, and on huge pages as Cairn's rows are.
class Memory {
 public:
  static constexpr std::size_t size = std::size_t{512} << 20U;

  Memory() {
    if (!bytes_) throw std::bad_alloc();
    madvise(bytes_.get(), size, MADV_HUGEPAGE);
    std::memset(bytes_.get(), 1, size);
    keep(bytes_.get());
  }

  /// The C library searches with the widest loads that the CPU has.
  void read() const { keep(std::memchr(bytes_.get(), 0, size)); }

 private:
  static constexpr std::size_t huge_page = std::size_t{2} << 20U;
  std::unique_ptr<void, void (*)(void*)> bytes_{std::aligned_alloc(huge_page, size), std::free};
};

void time_bandwidth(benchmark::State& state, const Dataset& data) {
  const auto& users = data.questions().users;
  const double arc_bytes = mean_arc_bytes(data.folder(), users);
  const auto search = [&] {
    for (const std::string& user : users) keep(data.store().neighbors(user, pearson_search()));
  };
  const Memory memory;
  Timings reads;
  Timings searches;
  search();
  while (state.KeepRunningBatch(turns)) {
    for (std::size_t turn = 0; turn < turns; ++turn) {
      reads.time([&] { memory.read(); });
      searches.time(search);
    }
  }
  const double memory_rate = Memory::size / reads.percentile(50) / 1e3;
  const double arc_rate =
      arc_bytes * static_cast<double>(users.size()) / searches.percentile(50) / 1e3;
  state.counters["arc_bytes_per_query"] = arc_bytes;
  state.counters["arcs_gb_per_s"] = arc_rate;
  state.counters["memory_gb_per_s"] = memory_rate;
  state.counters["share"] = arc_rate / memory_rate;
}

const bool added = add_workload("bandwidth", time_bandwidth);

}  // namespace
}  // namespace cairn::bench
