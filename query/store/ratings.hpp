#pragma once

#include "storage/cache/stored_net.hpp"

/// Ratings read back as they were given.
namespace cairn::query {

Rating rating_of(const crn::Net& net, crn::Number user, crn::Number item,
                 const storage::StoredRating& held);
/// In order of item id.
std::vector<Rating> ratings_by(const crn::Net& net, const storage::State& state, crn::Number user);
/// In order of user id.
std::vector<Rating> ratings_of(const crn::Net& net, const storage::State& state, crn::Number item);

}  // namespace cairn::query
