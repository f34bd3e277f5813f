// The migration from format 1, cut short at each of its file operations.

#include "storage/migration/migration.hpp"

#include "storage/format/merging.hpp"
#include "tests/storage/crash_images.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>

namespace cairn::test {
namespace {

namespace fs = std::filesystem;
using namespace storage;  // NOLINT(*-using-namespace)
using Records = std::map<std::pair<Family, std::string>, std::string>;

// The fixtures, and the stores in the folder that CAIRN_FORMAT1_STORES names.
std::vector<fs::path> old_stores() {
  const fs::path fixtures = fs::path(__FILE__).parent_path() / "../format1";
  std::vector<fs::path> stores{fixtures / "closed", fixtures / "crashed"};
  if (const char* const more = std::getenv("CAIRN_FORMAT1_STORES")) {
    for (const auto& entry : fs::directory_iterator(more)) stores.push_back(entry);
  }
  return stores;
}

std::uint32_t format_of(const fs::path& folder) {
  const auto database = std::make_shared<Database>(folder, Database::Access::inspect, nullptr);
  return read_stored_state(database, 0).format;
}

// The settings, positions, catalogue and models, as a reader sees them. Ratings are compared by id
// instead, since a writer gives ids other numbers if there are many gaps.
Records contents(const fs::path& folder) {
  const auto state = open_to_read({folder});
  Records records;
  for (const Family family : {Family::meta, Family::items, Family::models}) {
    state->snapshot.scan(family, "", [&](std::string_view key, std::string_view value) {
      if (key == keys::header || key == keys::ledger || key == keys::commits_seen) return;
      if (!is_empty_record(family, key, value)) records[{family, std::string(key)}] = value;
    });
  }
  return records;
}

TEST_CASE("a migration that is killed or loses power leaves one format or the other, whole") {
  for (const fs::path& original : old_stores()) {
    CAPTURE(original);
    const TempFolder temp;
    const fs::path folder = temp / "store";
    const DiskImage before = read_image(original);
    write_image(before, folder);
    const Records expected = contents(folder);
    const auto ratings = verified_ratings(folder);
    REQUIRE(read_image(folder) == before);

    const auto images = crash_images(
        folder, 8, [&](rocksdb::Env* env) { const Engine engine(folder, {.threads = 1}, env); });
    std::map<std::uint32_t, std::size_t> formats;
    for (const DiskImage& image : images) {
      write_image(image, folder);
      ++formats[format_of(folder)];
      REQUIRE(contents(folder) == expected);
      REQUIRE(verified_ratings(folder) == ratings);
      Store::open(folder, {.threads = 1});
      REQUIRE(format_of(folder) == 2);
      REQUIRE(contents(folder) == expected);
      REQUIRE(verified_ratings(folder) == ratings);
    }
    CHECK(formats[1] > 0);
    CHECK(formats[2] > 0);
    MESSAGE(fmt::format("{} crashes left format 1, and {} format 2", formats[1], formats[2]));
  }
}

TEST_CASE("a backup keeps format 1, and a repair brings what it copies to format 2") {
  const TempFolder temp;
  write_image(read_image(old_stores().at(1)), temp / "store");
  backup(temp / "store", temp / "copy");
  CHECK(format_of(temp / "copy") == 1);
  CHECK(contents(temp / "copy") == contents(temp / "store"));

  CHECK(repair(temp / "store").complete());
  CHECK(format_of(temp / "store") == 2);
  const Store repaired = Store::open(temp / "store");
  const Store copy = Store::open(temp / "copy");
  CHECK(repaired.verify().sound());
  CHECK(all_ratings(repaired) == all_ratings(copy));
  CHECK(repaired.settings() == copy.settings());
  CHECK(repaired.catalog() == copy.catalog());
  CHECK(repaired.position("events").value().offset == 11);
}

TEST_CASE("an overlay replaces, hides and adds records, and runs a step only when it is needed") {
  const TempFolder temp;
  const auto database = std::make_shared<Database>(temp.path(), Database::Access::create, nullptr);
  RecordBatch batch(*database);
  for (const char* const key : {"kb", "kd", "kf"})
    batch.add(Family::meta, Operation::put, key, "old");
  batch.commit(false);
  const std::vector<MigrationStep> steps{
      {Family::meta,
       {"k"},
       [](const State&, RecordSink& sink) {
         for (const char* const key : {"ka", "kb", "kz"})
           sink.add(Family::meta, Operation::put, key, "new");
         sink.add(Family::meta, Operation::erase, "kd", {});
       }},
      {Family::meta, {"other"}, [](const State&, RecordSink&) { FAIL("nobody asked for this"); }}};
  const Snapshot snapshot(
      database,
      migration_overlay(std::make_shared<State>(database, trial_scale(), Ledger()), steps));
  const auto listed = [&](std::string_view from, std::size_t most) {
    std::string text;
    snapshot.scan_from(Family::meta, "k", from, [&](std::string_view key, std::string_view value) {
      text += fmt::format("{}={} ", key, value);
      return --most > 0;
    });
    return text;
  };
  CHECK(listed("", 9) == "ka=new kb=new kf=old kz=new ");
  CHECK(listed("kb", 2) == "kb=new kf=old ");
  std::string value;
  CHECK_FALSE(snapshot.get(Family::meta, "kd", value));
  CHECK_FALSE(snapshot.get(Family::meta, "k", value));
  CHECK((snapshot.get(Family::meta, "kb", value) && value == "new"));
}

}  // namespace
}  // namespace cairn::test
