#pragma once

#include "crn/kernels/moments.hpp"
#include "crn/net.hpp"
#include "crn/spread.hpp"

#include <cairn/query.hpp>

#include <optional>
#include <vector>

namespace cairn::crn {

/// The case that a query presents to the net.
struct TargetCase {
  Side side = Side::users;  ///< The side on which similar cases are sought.
  std::optional<Number> self;
  ArcList arcs;  ///< Its ratings of what the net knows.
  Tally tally;   ///< Of all its ratings, known to the net or not.

  /// How much each arc counts. Empty if all count fully.
  std::vector<double> weights;
  /// The ratings that came with the query, which must outlive this.
  const Profile* profile = nullptr;
  /// Only for `next`: its latest items, newest first.
  std::vector<RecentItem> recent;

  [[nodiscard]] double weight(std::size_t arc) const { return weights.empty() ? 1 : weights[arc]; }
  void load(const Net& net, Side of, Number number) {
    side = of;
    self = number;
    weights.clear();
    net.arcs(of, number).list(arcs);
    tally = net.tally(of, number);
  }
};

/// Stage 1, initial activation: lights the target's (item, X) entities, in order of X.
void activate(const Net& net, const TargetCase& target, std::vector<Activation>& activations);

/// The weight of the similarity arc between two levels of one item.
float agreement(const Scale& scale, int x, int y);
/// How many arcs an activation has. `side` is its own.
inline std::size_t arc_count(const Net& net, Side side, const Activation& activation) {
  return activation.arcs != nullptr
             ? activation.arcs->size()
             : static_cast<std::size_t>(net.tally(side, activation.number).count);
}
/// Multiplies the weight of each activation by the rarity of its item, for agreement.
void weigh_by_rarity(const Net& net, Side side, std::span<Activation> activations);
/// Stage 2, similarity propagation, for agreement: gives every entity of the activated items the
/// weight of its similarity arc from the lit one, times the weight of the activation.
void propagate_agreement(const Scale& scale, std::span<const Activation> activations,
                         Spread& spread);

/// Stage 2 for the other similarities: the terms of an activated item's entity at level y.
struct Terms {
  Terms(const Activation& activation, Level level)
      : weight(activation.weight),
        x(weight * (activation.x - activation.centre)),
        y(weight * (level - activation.centre)),
        xx(x * (activation.x - activation.centre)),
        yy(y * (level - activation.centre)),
        xy(x * (level - activation.centre)) {}

  void add_to(Moments<double>& sums, std::size_t at) const {
    sums.n[at] += 1;
    sums.weight[at] += weight;
    sums.x[at] += x;
    sums.y[at] += y;
    sums.xx[at] += xx;
    sums.yy[at] += yy;
    sums.xy[at] += xy;
  }

  double weight, x, y, xx, yy, xy;
};

}  // namespace cairn::crn
