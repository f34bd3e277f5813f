#pragma once

#include <benchmark/benchmark.h>

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace cairn::bench {

/// The usual table, then each rival's time over Cairn's, and each variant's over its base's. With
/// repetitions it compares medians. A rival that took turns with Cairn reports its own ratio.
class RatioReporter : public benchmark::ConsoleReporter {
 public:
  /// The counter for that.
  static constexpr const char* ratio_counter = "over_cairn";

  /// By the variant's name.
  using Bases = std::map<std::string, std::string>;

  explicit RatioReporter(Bases bases) : ConsoleReporter(OO_None), bases_(std::move(bases)) {}

  void ReportRuns(const std::vector<Run>& runs) override;
  void Finalize() override;

 private:
  struct Times {
    double elapsed = 0, cpu = 0;
    std::optional<double> over_cairn = {};
  };

  Bases bases_;
  std::vector<std::string> names_;  ///< In order of running.
  std::map<std::string, Times> times_;
};

}  // namespace cairn::bench
