#pragma once

#include <cairn/evaluation.hpp>

#include "tools/cli/results.hpp"

namespace cairn::cli {

/// In JSON, one line for each scorecard, with `head` and `tail` nested.
void print_evaluation(Style style, const Evaluation& evaluation);
/// A row for lists and one for ratings, where there was something to measure.
void print_tuning(Style style, const Tuning& tuning, bool saved);
void print_settings(Style style, const Settings& settings);

}  // namespace cairn::cli
