// One page of a user's or an item's ratings.

#include "crn/cancellation.hpp"
#include "query/store/parts.hpp"
#include "query/store/ratings.hpp"

#include <algorithm>

namespace cairn {

using crn::Net;
using crn::Number;
using crn::Side;
namespace {

struct Partner {
  std::string_view id;
  Number number;
};

// Ratings are stored in order of number, so this passes over every partner's id in memory. It keeps
// only the lowest, and so neither sorts the rest nor reads their ratings from the disk.
std::vector<Partner> first_partners(const Net& net, Side side, std::span<const Number> numbers,
                                    std::string_view after, std::size_t count) {
  std::vector<Partner> lowest;
  std::optional<std::string_view> beyond;
  const auto cut = [&] {
    if (lowest.size() <= count) return;
    std::ranges::nth_element(lowest, lowest.begin() + static_cast<std::ptrdiff_t>(count), {},
                             &Partner::id);
    beyond = lowest[count].id;
    lowest.resize(count);
  };
  const crn::NamePage* names = nullptr;
  for (Number page = 0; const Number number : numbers) {
    if (names == nullptr || page != number / crn::NamePage::size) {
      page = number / crn::NamePage::size;
      names = &net.name_page(side, page);
    }
    const std::string_view id = names->name(number);
    if ((beyond && id >= *beyond) || id <= after) continue;
    lowest.push_back({id, number});
    if (lowest.size() > 2 * count) cut();
  }
  cut();
  std::ranges::sort(lowest, {}, &Partner::id);
  return lowest;
}

Page<Rating> page_of(const storage::StoredNet& net, Side side, std::string_view id,
                     const PageOptions& options) {
  const auto own = net.find(side, id);
  if (!own) return {};
  crn::ArcList arcs;
  net.arcs(side, *own).list(arcs);
  const std::size_t first = std::min(options.offset, arcs.size());
  const std::size_t end = first + std::min(options.count, arcs.size());
  // One more tells whether another page follows.
  const std::vector<Partner> partners =
      first_partners(net, opposite(side), arcs.numbers, options.after, end + 1);

  Page<Rating> page{{}, arcs.size()};
  storage::Links links;
  for (std::size_t i = first; i < std::min(end, partners.size()); ++i) {
    crn::check_cancelled();
    const Number user = side == Side::users ? *own : partners[i].number;
    const Number item = side == Side::users ? partners[i].number : *own;
    if (side == Side::items || i == first) links = net.state().read_case(user);
    page.entries.push_back(query::rating_of(net, user, item, links.find(item)));
  }
  if (!page.entries.empty() && partners.size() > end) page.next = partners[end - 1].id;
  return page;
}

}  // namespace

Page<Rating> Store::ratings_by_page(std::string_view user, const PageOptions& options) const {
  return page_of(parts_->net(), Side::users, user, options);
}

Page<Rating> Store::ratings_of_page(std::string_view item, const PageOptions& options) const {
  return page_of(parts_->net(), Side::items, item, options);
}

}  // namespace cairn
