#include "tools/bench/ratio_reporter.hpp"

#include <fmt/core.h>

#include <ostream>

namespace cairn::bench {

void RatioReporter::ReportRuns(const std::vector<Run>& runs) {
  ConsoleReporter::ReportRuns(runs);
  for (const Run& run : runs) {
    if (run.run_type == Run::RT_Aggregate && run.aggregate_name != "median") continue;
    const std::string& name = run.run_name.function_name;
    if (times_.insert_or_assign(name, run.GetAdjustedRealTime()).second) names_.push_back(name);
  }
}

void RatioReporter::Finalize() {
  GetOutputStream() << '\n';
  for (const std::string& name : names_) {
    const auto cairn = times_.find(name.substr(0, name.rfind('/')) + "/cairn");
    if (cairn == times_.end() || cairn->first == name) continue;
    GetOutputStream() << fmt::format("{:<28}{:6.1f} times Cairn's time\n", name,
                                     times_.at(name) / cairn->second);
  }
}

}  // namespace cairn::bench
