#include "query/store/ratings.hpp"

#include "crn/ranking.hpp"

namespace cairn::query {

using crn::Number;
using crn::Side;

Rating rating_of(const crn::Net& net, Number user, Number item, const storage::StoredRating& held) {
  return {std::string(net.name(Side::users, user)), std::string(net.name(Side::items, item)),
          held.value(net.scale()), held.known_time()};
}

std::vector<Rating> ratings_by(const crn::Net& net, const storage::State& state, Number user) {
  const storage::Links links = state.read_case(user);
  std::vector<Rating> ratings;
  ratings.reserve(links.size());
  for (const std::uint32_t i : crn::id_order_of(net, Side::items, links.arcs.numbers)) {
    ratings.push_back(rating_of(net, user, links.arcs.numbers[i], links.at(i)));
  }
  return ratings;
}

std::vector<Rating> ratings_of(const crn::Net& net, const storage::State& state, Number item) {
  crn::ArcList raters;
  net.arcs(Side::items, item).list(raters);
  std::vector<Rating> ratings;
  ratings.reserve(raters.size());
  for (const std::uint32_t i : crn::id_order_of(net, Side::users, raters.numbers)) {
    const Number user = raters.numbers[i];
    ratings.push_back(rating_of(net, user, item, state.read_case(user).find(item)));
  }
  return ratings;
}

}  // namespace cairn::query
