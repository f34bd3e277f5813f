#pragma once

#include "crn/activation.hpp"
#include "crn/baselines.hpp"
#include "crn/kernels/finish.hpp"

#include <functional>

namespace cairn::crn {

struct Measure {
  Similarity similarity = Similarity::agreement;
  Modifiers modifiers = {};
  bool idf = false;
  /// The cosines take each rating's Preference in place of its value.
  bool on_preference = false;

  bool operator==(const Measure&) const = default;
};

/// The complete search: runs the three stages and holds a similarity for every case.
/// Reusing one saves its allocations.
class Search {
 public:
  void run(const Net& net, const TargetCase& target, const Measure& measure);
  /// Takes similarities from elsewhere, and only counts and modifies.
  void adopt(const Net& net, const TargetCase& target, const Modifiers& modifiers,
             const std::function<void(std::span<double>)>& compare);

  /// By number. The target itself, and cases that it never reached, are `excluded`.
  [[nodiscard]] std::span<const double> similarities() const { return similarities_; }
  /// By number, how many ratings each case has in common with the target.
  [[nodiscard]] std::span<const std::int32_t> common(const Net& net);
  /// The last run's, with their weights and centres.
  [[nodiscard]] std::span<const Activation> activations() const { return activations_; }
  [[nodiscard]] const Formula& formula() const { return formula_; }
  /// If not 0, the last run rounded its weights to multiples of this.
  [[nodiscard]] double weight_unit() const { return weight_unit_; }
  [[nodiscard]] Baselines& baselines() { return baselines_; }

 private:
  void start(const Net& net, const TargetCase& target);
  /// Returns whether any activation got a weight or a centre.
  bool weigh(const Net& net, const TargetCase& target, const Measure& measure);
  void agree(const Net& net);
  /// For similarities that were not modified as they were finished.
  void modify_all(const Net& net, const Modifiers& modifiers);

  Side side_ = Side::users;
  std::vector<Activation> activations_;
  Formula formula_;
  double weight_unit_ = 0;
  Baselines baselines_;
  Spread spread_;
  TallyPages tallies_;
  Buffer<std::uint32_t> sums_;
  Buffer<double> similarities_;
  Buffer<std::int32_t> common_;
  bool common_counted_ = false;
};

}  // namespace cairn::crn
