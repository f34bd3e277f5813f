#include "tests/storage/trials.hpp"

#include "query/store/ratings.hpp"
#include "storage/bulk/staged_ratings.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

namespace cairn::test {
namespace {

std::size_t setting(const char* name, std::size_t usually) {
  const char* const text = std::getenv(name);
  return text == nullptr ? usually : std::stoull(text);
}

}  // namespace

std::size_t rounds(std::size_t usually) { return setting("CAIRN_ROUNDS", usually); }
std::size_t stride(std::size_t usually) { return std::max<std::size_t>(1, usually / rounds(1)); }
Scale trial_scale() { return Scale::interval(1, 5); }

RandomRatings trial_ratings() {
  return {trial_scale(), {.users = 60, .items = 80}, setting("CAIRN_SEED", 1)};
}

void make_store(const std::filesystem::path& folder, std::span<const Rating> ratings) {
  Store store = Store::open(folder, {.scale = trial_scale(), .threads = 1});
  if (!ratings.empty()) store.load(bulk_of(ratings));
}

Batch mixed_batch(RandomRatings& random) {
  Batch batch;
  // Now and then one spans several blocks of the log.
  for (Rating& row : random.ratings(1 + random.below(random.below(8) == 0 ? 600 : 20))) {
    if (random.below(4) == 0) {
      batch.unrate(row.user, row.item);
    } else {
      batch.put(std::move(row));
    }
  }
  return batch;
}

void load(storage::Engine& engine, std::span<const Rating> ratings) {
  storage::StagedRatings staged(trial_scale());
  for (const Rating& row : ratings) staged.add(row.user, row.item, row.value, row.time);
  engine.load(staged);
}

std::vector<Rating> ratings_in(const storage::Engine& engine) {
  const storage::StoredNet net(engine.cache());
  std::vector<Rating> all;
  for (crn::Number user = 0; user < net.limit(crn::Side::users); ++user) {
    std::ranges::move(query::ratings_by(net, net.state(), user), std::back_inserter(all));
  }
  std::ranges::stable_sort(all, {}, &Rating::user);
  return all;
}

std::vector<Rating> verified_ratings(const std::filesystem::path& folder) {
  const Store store = Store::open(folder, {.mode = OpenMode::read_only, .threads = 1});
  const Verification found = store.verify();
  REQUIRE_MESSAGE(found.sound(), fmt::format("{}", fmt::join(found.faults, "\n")));
  std::vector<Rating> ratings = all_ratings(store);
  REQUIRE(found.ratings == ratings.size());
  return ratings;
}

}  // namespace cairn::test
