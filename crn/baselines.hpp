#pragma once

#include "crn/net.hpp"

#include <vector>

namespace cairn::crn {

/// User and item biases, in levels. Every write moves them, so they are derived on demand and
/// remembered only for the state they came from. The net must have a rating.
class Baselines {
 public:
  double of_item(const Net& net, Number item) {
    const Number page = item / TallyPage::size;
    if (page >= page_serials_.size() || page_serials_[page] != net.serial())
      derive_items(net, page);
    return items_[item];
  }
  /// Those of all items, by number.
  const double* of_items(const Net& net) {
    for (Number item = 0; item < net.limit(Side::items); item += TallyPage::size)
      of_item(net, item);
    return items_.data();
  }
  double of_user(const Net& net, Number user);
  double of(const Net& net, Side side, Number number) {
    return side == Side::users ? of_user(net, number) : of_item(net, number);
  }
  /// `tally` may count more ratings than `arcs`: those of items that the net does not know.
  double of_case(const Net& net, const ArcList& arcs, const Tally& tally);
  /// The same, given the sum of the biases of the case's items.
  static double of_case(const Net& net, const Tally& tally, double item_biases);

 private:
  struct UserBias {
    std::uint64_t serial = 0;
    double bias = 0;
  };

  void derive_items(const Net& net, Number page);

  std::vector<std::uint64_t> page_serials_;
  Buffer<double> items_;
  std::vector<UserBias> users_;
  ArcList listed_;
};

}  // namespace cairn::crn
