#pragma once

#include "crn/memory_net.hpp"
#include "query/models/latent/model.hpp"

#include <vector>

namespace cairn::test::latent {

/// Levels by user, then item; 0 is a gap.
using Table = std::vector<std::vector<crn::Level>>;

/// `percent` of the cells are rated. User 1 and item 2 have no ratings.
Table random_table(std::size_t users, std::size_t items, unsigned percent, const Scale& scale);

/// Ids follow the table's order. `backwards` hands out numbers in the opposite order.
crn::MemoryNet net_of(const Table& table, const Scale& scale, bool backwards = false);

/// Every svd and pca.
std::vector<query::LatentSpec> spectral_specs(std::size_t dimensions);
std::string describe(const query::LatentSpec& spec);

query::LatentModel fit(const crn::Net& net, const query::LatentSpec& spec);
crn::TargetCase target_of(const crn::Net& net, crn::Side side, crn::Number number);
/// With padding.
std::vector<double> cosines(const query::LatentModel& model, const crn::Net& net, crn::Side side,
                            crn::Number target);

}  // namespace cairn::test::latent
