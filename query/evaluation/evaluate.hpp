#pragma once

#include "query/evaluation/meter.hpp"

namespace cairn::query {

/// Measures contenders beside the baselines, a trial at a time.
class Comparison {
 public:
  struct Contender {
    std::string name;
    Settings rules;  ///< One that is absent is not measured.
  };

  /// With `sweep_k`, the last contender is also tried at other values of k.
  Comparison(std::vector<Contender> contenders, std::size_t count, bool sweep_k);

  void run(const Trial& trial, const crn::Workers& workers, const Progress& progress);
  /// The trial is one of last items.
  void run_next(const Trial& trial, const crn::Workers& workers);
  [[nodiscard]] Evaluation result() const;

 private:
  std::vector<Contender> contenders_;  // Then those of the sweep.
  std::size_t named_;
  std::vector<Meter> meters_;
  Meter popularity_;
  Meter biases_;
  std::optional<Meter> recent_;  // Only once a trial has tested the future.
  std::size_t count_;
  Evaluation evaluation_;
};

/// `saved` stands in for the standard preset, as it does in queries.
Evaluation evaluate(const storage::StoredNet& source, const Settings& saved,
                    const EvaluationOptions& options, const crn::Workers& workers);
Tuning tune(const storage::StoredNet& source, const Settings& saved, const TuneOptions& options,
            const crn::Workers& workers);

}  // namespace cairn::query
