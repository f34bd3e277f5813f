#pragma once

#include "crn/activation.hpp"
#include "crn/baselines.hpp"
#include "crn/kernels/finish.hpp"
#include "crn/ranking.hpp"
#include "crn/reached_cases.hpp"

#include <functional>

namespace cairn::crn {

class FullScan;

struct Measure {
  Similarity similarity = Similarity::agreement;
  Modifiers modifiers = {};
  bool idf = false;
  /// The cosines take each rating's Preference in place of its value.
  bool on_preference = false;

  bool operator==(const Measure&) const = default;
};

/// Exact when 0 is on the scale's grid, so that a profile of zeros has a norm of exactly zero.
double level_of_zero(const Scale& scale);

/// The complete search: runs the three stages and holds a similarity for every case.
/// Reusing one saves its allocations.
class Search {
 public:
  void run(const Net& net, const TargetCase& target, const Measure& measure);
  /// The same by a FullScan, which run() chooses for a target with very many ratings.
  void scan(const Net& net, const TargetCase& target, const Measure& measure);
  /// Takes similarities from elsewhere, and only counts and modifies.
  void adopt(const Net& net, const TargetCase& target, const Modifiers& modifiers,
             const std::function<void(std::span<double>)>& compare);

  /// The target itself, and cases that it never reached, are `excluded`.
  [[nodiscard]] double similarity(Number number) const {
    const auto place = place_of(number);
    return place ? similarities_[*place] : excluded;
  }
  /// Every similarity, by position. Positions are the cases' own numbers, unless the search took
  /// only the few cases that it reached; then reached() gives the number at each position.
  [[nodiscard]] std::span<const double> similarities() const { return similarities_; }
  [[nodiscard]] std::optional<std::span<const Number>> reached() const {
    return renumbered_ ? std::optional(reach_.numbers()) : std::nullopt;
  }
  /// Calls visit(number, similarity) for each case whose similarity is above `floor`.
  void for_each_above(double floor, const auto& visit) const {
    for (Number position = 0; position < similarities_.size(); ++position) {
      if (similarities_[position] <= floor) continue;
      visit(renumbered_ ? reach_.numbers()[position] : position, similarities_[position]);
    }
  }
  /// The k most similar cases above `floor`, in no order.
  [[nodiscard]] std::vector<Scored> nearest(const Net& net, std::size_t k, double floor) const;
  /// How many ratings a case has in common with the target.
  [[nodiscard]] std::uint32_t common(Number number);
  /// The last run's, with their weights and centres.
  [[nodiscard]] std::span<const Activation> activations() const { return activations_; }
  [[nodiscard]] Side side() const { return side_; }
  [[nodiscard]] const Formula& formula() const { return formula_; }
  /// If not 0, the last run rounded its weights to multiples of this.
  [[nodiscard]] double weight_unit() const { return weight_unit_; }
  [[nodiscard]] Baselines& baselines() { return baselines_; }

 private:
  void start(const Net& net, const TargetCase& target);
  void agree(FullScan& scan);
  /// Returns whether any activation got a weight or a centre.
  bool weigh(const Net& net, const TargetCase& target, const Measure& measure);
  /// Chooses between the whole side and only what the activations reach, and loads its tallies.
  void lay_out(const Net& net);
  void make_room(NumberSpace space);
  [[nodiscard]] std::optional<Number> place_of(Number number) const {
    return renumbered_ ? reach_.place_of(number) : number;
  }
  const double* biases(const Net& net);
  /// Propagates the activations, and fills in the similarities.
  void sum_agreement();
  void count_common();
  /// For similarities that were not modified as they were finished.
  void modify_all(const Modifiers& modifiers);
  void exclude_self(const TargetCase& target);

  const Scale* scale_ = nullptr;
  Side side_ = Side::users;
  std::vector<Activation> activations_;
  Formula formula_;
  double weight_unit_ = 0;
  Baselines baselines_;
  Spread spread_;
  TallyPages tallies_;
  NumberSpace space_;
  ReachedCases reach_;
  bool renumbered_ = false;
  // By place, which is the number unless it was renumbered.
  Buffer<double> biases_;
  Buffer<std::int32_t> sums_;
  Buffer<double> similarities_;
  Buffer<std::int32_t> common_;
  bool common_counted_ = false;
};

}  // namespace cairn::crn
