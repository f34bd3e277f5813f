#pragma once

#include <cairn/evaluation.hpp>

#include <functional>
#include <string>

// Reports are single HTML pages, with no scripts and no outside resources.

namespace cairn {

struct ReportOptions {
  /// Shown as text, whatever it holds, as is every other string.
  std::string title = "Cairn";
  /// What was measured, and how.
  std::string subtitle = {};
  /// Words for the rule of a trial. Without it, trials are only numbered.
  std::function<std::string(const Rule&)> describe = {};
};

/// The comparison table, accuracy against k (if it was swept) and the long tail.
std::string html_report(const Evaluation& evaluation, const ReportOptions& options = {});
/// The same, and the trials.
std::string html_report(const Tuning& tuning, const ReportOptions& options = {});

}  // namespace cairn
