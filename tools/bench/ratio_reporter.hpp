#pragma once

#include <benchmark/benchmark.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace cairn::bench {

/// The usual table, then each rival's time over Cairn's, and each variant's over its base's. With
/// repetitions it compares medians.
class RatioReporter : public benchmark::ConsoleReporter {
 public:
  /// By the variant's name.
  using Bases = std::map<std::string, std::string>;

  explicit RatioReporter(Bases bases) : ConsoleReporter(OO_None), bases_(std::move(bases)) {}

  void ReportRuns(const std::vector<Run>& runs) override;
  void Finalize() override;

 private:
  struct Times {
    double elapsed, cpu;
  };

  Bases bases_;
  std::vector<std::string> names_;  ///< In order of running.
  std::map<std::string, Times> times_;
};

}  // namespace cairn::bench
