#pragma once

#include "crn/net.hpp"

#include <vector>

namespace cairn::query {

using crn::Level;
using crn::Number;
using crn::Side;

/// User and item biases, in levels. Every write moves them, so they are derived on demand and
/// remembered only for the state they came from. The net must have a rating.
class Baselines {
 public:
  double of_item(const crn::Net& net, Number item) {
    const Number page = item / crn::TallyPage::size;
    if (page >= page_serials_.size() || page_serials_[page] != net.serial())
      derive_items(net, page);
    return items_[item];
  }
  double of_user(const crn::Net& net, Number user);
  /// `tally` may count more ratings than `arcs`: those of items that the net does not know.
  double of_case(const crn::Net& net, const crn::ArcList& arcs, const crn::Tally& tally);

 private:
  struct UserBias {
    std::uint64_t serial = 0;
    double bias = 0;
  };

  void derive_items(const crn::Net& net, Number page);

  std::vector<std::uint64_t> page_serials_;
  crn::Buffer<double> items_;
  std::vector<UserBias> users_;
  crn::ArcList listed_;
};

}  // namespace cairn::query
