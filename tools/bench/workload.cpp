#include "tools/bench/workload.hpp"

#include <utility>
#include <vector>

namespace cairn::bench {
namespace {

std::vector<std::pair<std::string, Workload>>& workloads() {
  static std::vector<std::pair<std::string, Workload>> added;
  return added;
}

}  // namespace

bool add_workload(std::string name, Workload run) {
  workloads().emplace_back(std::move(name), std::move(run));
  return true;
}

void register_workloads(const Dataset& data) {
  for (const auto& [name, run] : workloads()) {
    benchmark::RegisterBenchmark(name.c_str(), run, std::cref(data))
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond);
  }
}

}  // namespace cairn::bench
