#include "query/lists/popularity.hpp"

namespace cairn::query {

const crn::Scored* Popularity::at(const crn::Net& net, crn::Side side, double trend,
                                  std::size_t rank) {
  if (rank >= net.totals().known[side]) return nullptr;
  if (serial_ != net.serial() || trend_ != trend) {
    serial_ = 0;
    const PopularityShare share(net, side, trend);
    shares_.resize(crn::parts_of(net.limit(side), crn::TallyPage::size) * crn::TallyPage::size);
    for (crn::Number first = 0; first < shares_.size(); first += crn::TallyPage::size) {
      const crn::TallyPage& page = net.tally_page(side, first / crn::TallyPage::size);
      for (crn::Number i = 0; i < crn::TallyPage::size; ++i) {
        shares_[first + i] = share.of(first + i, page.at(i));
      }
    }
    ranked_.clear();
    trend_ = trend;
    serial_ = net.serial();
  }
  if (rank >= ranked_.size()) {
    crn::choose_best(net, side, shares_, (4 * rank) + 32, crn::excluded, ranked_);
    crn::sort_best_first(net, side, ranked_);
  }
  return rank < ranked_.size() ? &ranked_[rank] : nullptr;
}

}  // namespace cairn::query
