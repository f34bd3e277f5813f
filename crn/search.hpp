#pragma once

#include "crn/activation.hpp"
#include "crn/kernels/finish.hpp"

namespace cairn::crn {

struct Measure {
  Similarity similarity = Similarity::agreement;
  Modifiers modifiers = {};

  bool operator==(const Measure&) const = default;
};

/// The complete search: runs the three stages and holds a similarity for every case.
/// Reusing one saves its allocations.
class Search {
 public:
  void run(const Net& net, const TargetCase& target, const Measure& measure);

  /// By number. The target itself, and cases that it never reached, are `excluded`.
  [[nodiscard]] std::span<const double> similarities() const { return similarities_; }
  /// By number, how many ratings each case has in common with the target.
  [[nodiscard]] std::span<const std::int32_t> common();

 private:
  template <class T>
  void propagate_relevance(const Net& net, Side side, const Formula& formula);

  const Scale* scale_ = nullptr;
  std::vector<Activation> activations_;
  Spread spread_;
  Buffer<std::uint32_t> sums_;
  Buffer<double> similarities_;
  Buffer<std::int32_t> common_;
  bool common_counted_ = false;
};

/// Runs a spread onto one side of the net and damps each sum by the size of the node it reached.
template <class T>
void spread_scores(const Net& net, Side side, const Spread& spread, Damping damping,
                   Buffer<std::uint32_t>& sums, Buffer<T>& scores) {
  sums.resize(padded(net.limit(side)));
  scores.resize(sums.size());
  spread.run(sums);
  damping.factor *= spread.unit();
  for (std::size_t first = 0; first < sums.size(); first += TallyPage::size) {
    damp(&sums[first], net.tally_page(side, static_cast<Number>(first / TallyPage::size)), damping,
         std::span(&scores[first], std::min<std::size_t>(TallyPage::size, sums.size() - first)));
  }
}

}  // namespace cairn::crn
