#include "query/popularity.hpp"

#include "crn/kernels/finish.hpp"
#include "query/preference.hpp"

namespace cairn::query {

const crn::Scored* Popularity::at(const crn::Net& net, std::size_t rank) {
  using crn::Side;
  if (rank >= net.totals().known.items) return nullptr;
  if (serial_ != net.serial()) {
    serial_ = 0;
    const Preference preference(net.scale());
    const double per_user = 1.0 / net.totals().known.users;
    shares_.resize(crn::parts_of(net.limit(Side::items), crn::TallyPage::size) *
                   crn::TallyPage::size);
    for (crn::Number first = 0; first < shares_.size(); first += crn::TallyPage::size) {
      const crn::TallyPage& page = net.tally_page(Side::items, first / crn::TallyPage::size);
      for (crn::Number i = 0; i < crn::TallyPage::size; ++i) {
        shares_[first + i] = page.counts[i] == 0
                                 ? crn::excluded
                                 : crn::settled(preference.total(page.at(i))) * per_user;
      }
    }
    ranked_.clear();
    serial_ = net.serial();
  }
  if (rank >= ranked_.size()) {
    crn::choose_best(net, Side::items, shares_, (4 * rank) + 32, crn::excluded, ranked_);
    crn::sort_best_first(net, Side::items, ranked_);
  }
  return rank < ranked_.size() ? &ranked_[rank] : nullptr;
}

}  // namespace cairn::query
