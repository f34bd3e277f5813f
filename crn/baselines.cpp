#include "crn/baselines.hpp"

namespace cairn::crn {
namespace {

constexpr double bias_damping = 5;

}  // namespace

void Baselines::derive_items(const Net& net, Number page) {
  if (page >= page_serials_.size()) {
    page_serials_.resize(parts_of(net.limit(Side::items), TallyPage::size));
    items_.resize(page_serials_.size() * TallyPage::size);
  }
  const TallyPage& tallies = net.tally_page(Side::items, page);
  const double mean = net.totals().mean_level();
  double* const biases = &items_[std::size_t{page} * TallyPage::size];
  for (Number i = 0; i < TallyPage::size; ++i) {
    biases[i] = (tallies.sums[i] - (mean * tallies.counts[i])) / (tallies.counts[i] + bias_damping);
  }
  page_serials_[page] = net.serial();
}

double Baselines::of_case(const Net& net, const ArcList& arcs, const Tally& tally) {
  double item_biases = 0;
  for (std::size_t i = 0; i < arcs.size();) {
    of_item(net, arcs.numbers[i]);
    const Number page_end = arcs.numbers[i] | (TallyPage::size - 1);
    for (; i < arcs.size() && arcs.numbers[i] <= page_end; ++i)
      item_biases += items_[arcs.numbers[i]];
  }
  return of_case(net, tally, item_biases);
}

double Baselines::of_case(const Net& net, const Tally& tally, double item_biases) {
  const auto count = static_cast<double>(tally.count);
  return (static_cast<double>(tally.sum) - (count * net.totals().mean_level()) - item_biases) /
         (count + bias_damping);
}

double Baselines::of_user(const Net& net, Number user) {
  if (user >= users_.size()) users_.resize(net.limit(Side::users));
  if (users_[user].serial != net.serial()) {
    net.arcs(Side::users, user).list(listed_);
    users_[user] = {net.serial(), of_case(net, listed_, net.tally(Side::users, user))};
  }
  return users_[user].bias;
}

}  // namespace cairn::crn
