#pragma once

#include <benchmark/benchmark.h>

#include <map>
#include <string>
#include <vector>

namespace cairn::bench {

/// The usual table, then each rival's time over Cairn's. With repetitions it compares medians.
class RatioReporter : public benchmark::ConsoleReporter {
 public:
  RatioReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override;
  void Finalize() override;

 private:
  std::vector<std::string> names_;  ///< In order of running.
  std::map<std::string, double> times_;
};

}  // namespace cairn::bench
