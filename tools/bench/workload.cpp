#include "tools/bench/workload.hpp"

#include <utility>
#include <vector>

#include "tools/bench/ratio_reporter.hpp"

namespace cairn::bench {
namespace {

std::vector<std::pair<std::string, Workload>>& workloads() {
  static std::vector<std::pair<std::string, Workload>> added;
  return added;
}

RatioReporter::Bases& bases() {
  static RatioReporter::Bases added;
  return added;
}

/// Not every rule suits every store: a unary one has no latent model, for one.
void run_or_skip(benchmark::State& state, const Workload& run, const Dataset& data) {
  try {
    run(state, data);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::invalid_input) throw;
    state.SkipWithError(error.what());
  }
}

}  // namespace

bool add_variant(std::string name, std::string base, Workload run) {
  bases()[name] = std::move(base);
  return add_workload(std::move(name), std::move(run));
}

bool add_workload(std::string name, Workload run) {
  workloads().emplace_back(std::move(name), std::move(run));
  return true;
}

std::size_t run_workloads(const Dataset& data) {
  // Taken out of static storage, so that any store they hold is closed before the program exits.
  const auto owned = std::exchange(workloads(), {});
  for (const auto& [name, run] : owned) {
    benchmark::RegisterBenchmark(name.c_str(), run_or_skip, std::cref(run), std::cref(data))
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond);
  }
  RatioReporter reporter(bases());
  return benchmark::RunSpecifiedBenchmarks(&reporter);
}

}  // namespace cairn::bench
