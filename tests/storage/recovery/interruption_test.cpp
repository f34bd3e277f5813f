// Creating, copying and repairing a store, cut short at each file operation.

#include "storage/recovery/copying.hpp"
#include "storage/recovery/repair.hpp"
#include "tests/storage/crash_images.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>

namespace cairn::test {
namespace {

TEST_CASE("a creation that is cut short leaves an empty store or none, and can be run again") {
  const TempFolder folder;
  const auto images = crash_images(folder.path(), 10, [&](rocksdb::Env* env) {
    const storage::Engine engine(folder.path(), {.scale = trial_scale()}, env);
  });
  for (const DiskImage& image : images) {
    write_image(image, folder.path());
    if (Store::exists(folder.path())) REQUIRE(verified_ratings(folder.path()).empty());
    Store::open(folder.path(), {.scale = trial_scale()}).rate("ann", "tea", 3);
    REQUIRE(verified_ratings(folder.path()).size() == 1);
  }
  MESSAGE(images.size(), " crashes");
}

TEST_CASE("a backup that is cut short is whole or is no store") {
  const TempFolder temp;
  const TempFolder copy;
  make_store(temp / "store", trial_ratings().ratings(30));
  const auto ratings = verified_ratings(temp / "store");
  const auto images = crash_images(copy.path(), 10, [&](rocksdb::Env* env) {
    storage::copy_state(*storage::open_to_read({temp / "store"}), {copy.path(), env});
  });
  for (const DiskImage& image : images) {
    write_image(image, copy.path());
    if (!Store::exists(copy.path())) backup(temp / "store", copy.path());
    REQUIRE(verified_ratings(copy.path()) == ratings);
  }
  MESSAGE(images.size(), " crashes");
}

TEST_CASE("a repair that is cut short loses nothing, and the next one finishes it") {
  const TempFolder folder;
  make_store(folder.path(), trial_ratings().ratings(30));
  const auto ratings = verified_ratings(folder.path());
  const auto images = crash_images(folder.path(), 20, [&](rocksdb::Env* env) {
    storage::repair_store({folder.path(), env}, {});
  });
  std::size_t installing = 0;
  for (const DiskImage& image : images) {
    write_image(image, folder.path());
    if (storage::repair_is_installing(folder.path())) {
      ++installing;
      REQUIRE_FALSE(verify(folder.path()).sound());
      REQUIRE(repair(folder.path()).ratings == ratings.size());
    }
    REQUIRE(verified_ratings(folder.path()) == ratings);
  }
  CHECK(installing > 0);
  MESSAGE(images.size(), " crashes, of which ", installing, " while files changed places");
}

}  // namespace
}  // namespace cairn::test
