#pragma once

#include "storage/engine.hpp"
#include "tests/support/random_ratings.hpp"

#include <filesystem>
#include <span>
#include <vector>

/// What the tests of crashes and damage share.
namespace cairn::test {

/// CAIRN_ROUNDS, if it is set.
std::size_t rounds(std::size_t usually);
/// For a test that takes every nth step: n divided by CAIRN_ROUNDS, but at least 1.
std::size_t stride(std::size_t usually);
/// Ratings of a small store, seeded by CAIRN_SEED.
RandomRatings trial_ratings();
Scale trial_scale();

/// Makes a store and closes it.
void make_store(const std::filesystem::path& folder, std::span<const Rating> ratings);
/// Ratings, replacements and removals.
Batch mixed_batch(RandomRatings& random);
void load(storage::Engine& engine, std::span<const Rating> ratings);

/// Sorted by user, then item.
std::vector<Rating> ratings_in(const storage::Engine& engine);
/// The same from a closed store, which must verify. Changes no file.
std::vector<Rating> verified_ratings(const std::filesystem::path& folder);

}  // namespace cairn::test
