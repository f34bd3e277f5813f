#include "tools/bench/ratio_reporter.hpp"

#include <fmt/core.h>

#include <ostream>

namespace cairn::bench {

void RatioReporter::ReportRuns(const std::vector<Run>& runs) {
  ConsoleReporter::ReportRuns(runs);
  for (const Run& run : runs) {
    if (run.run_type == Run::RT_Aggregate && run.aggregate_name != "median") continue;
    if (run.iterations == 0) continue;
    const std::string& name = run.run_name.function_name;
    Times times{run.GetAdjustedRealTime(), run.GetAdjustedCPUTime()};
    if (run.counters.contains(ratio_counter)) times.over_cairn = run.counters.at(ratio_counter);
    if (times_.insert_or_assign(name, times).second) names_.push_back(name);
  }
}

void RatioReporter::Finalize() {
  GetOutputStream() << '\n';
  for (const std::string& name : names_) {
    if (const auto base = bases_.find(name); base != bases_.end()) {
      if (!times_.contains(base->second) || base->second == name) continue;
      GetOutputStream() << fmt::format("{:<36}{:6.2f} times the CPU time of {}\n", name,
                                       times_.at(name).cpu / times_.at(base->second).cpu,
                                       base->second);
      continue;
    }
    if (const auto ratio = times_.at(name).over_cairn) {
      GetOutputStream() << fmt::format("{:<36}{:6.1f} times Cairn's time, in turns\n", name,
                                       *ratio);
      continue;
    }
    const auto cairn = times_.find(name.substr(0, name.rfind('/')) + "/cairn");
    if (cairn == times_.end() || cairn->first == name) continue;
    GetOutputStream() << fmt::format("{:<36}{:6.1f} times Cairn's time\n", name,
                                     times_.at(name).elapsed / cairn->second.elapsed);
  }
}

}  // namespace cairn::bench
