#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <functional>
#include <string>

#include "tools/bench/dataset.hpp"
#include "tools/bench/timings.hpp"

namespace cairn::bench {

using Workload = std::function<void(benchmark::State&, const Dataset&)>;

/// Names are "work/contender". Every rival is compared with the contender "cairn" of its work.
/// Returns true, so that a file can add its workloads by initialising a constant.
bool add_workload(std::string name, Workload run);
/// The same for a variant of Cairn's own, whose CPU time is compared with that of workload `base`.
bool add_variant(std::string name, std::string base, Workload run);
/// Runs the workloads that Google Benchmark's flags select, and says how many. Call it once.
std::size_t run_workloads(const Dataset& data);

/// Stops the compiler from skipping the work behind an answer.
template <class Answer>
void keep(Answer answer) {
  benchmark::DoNotOptimize(answer);
}

/// Leaves `work` out of the reported mean.
template <class Work>
void untimed(benchmark::State& state, Work work) {
  state.PauseTiming();
  work();
  state.ResumeTiming();
}

/// Reports the time per query of a pass that makes `queries` of them, after one pass to warm up.
template <class Pass>
void time_passes(benchmark::State& state, std::size_t queries, Pass pass) {
  pass();
  while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(queries))) pass();
}

/// Reports the mean, median and p99 of `ask`, giving every query the same weight.
template <class Queries, class Ask>
void time_each(benchmark::State& state, const Queries& queries, Ask ask) {
  for (const auto& query : queries) keep(ask(query));
  Timings timings;
  while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(queries.size()))) {
    for (const auto& query : queries) timings.time([&] { keep(ask(query)); });
  }
  timings.report(state);
}

}  // namespace cairn::bench
