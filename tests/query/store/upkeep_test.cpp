#include "tests/support/checks.hpp"
#include "tests/support/random_ratings.hpp"
#include "tests/support/stores.hpp"
#include "tests/support/text_files.hpp"

#include <doctest/doctest.h>
#include <rocksdb/sst_file_reader.h>

#include <atomic>
#include <future>
#include <thread>

namespace cairn::test {
namespace {

namespace fs = std::filesystem;

std::vector<Rating> some_ratings() {
  return RandomRatings(stars, {.users = 200, .items = 100}, 1).ratings(3000);
}

/// Every key and value of a table, or "unsettled" if it has tombstones or merge operands.
std::string decoded(const fs::path& table) {
  rocksdb::SstFileReader reader{rocksdb::Options()};
  REQUIRE(reader.Open(table).ok());
  const auto properties = reader.GetTableProperties();
  // The iterator would hide these, and what they hold.
  if (properties->num_deletions + properties->num_merge_operands > 0) return "unsettled";
  std::string text;
  const std::unique_ptr<rocksdb::Iterator> entry(reader.NewIterator({}));
  for (entry->SeekToFirst(); entry->Valid(); entry->Next()) {
    text += entry->key().ToString() + entry->value().ToString();
  }
  CHECK(entry->status().ok());
  return text;
}

std::string files_holding(const fs::path& folder, const std::string& text) {
  std::string names;
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    std::string contents = read_text(file);
    if (file.extension() == ".sst") contents += decoded(file);
    if (contents.find(text) != std::string::npos) names += file.filename().string() + ' ';
  }
  return names;
}

TEST_CASE("after forget and compact, an id is in no file") {
  // These sort first and last, as the keys that a manifest records do.
  const std::string user = "~secret-user";
  const std::string item = "!secret-item";
  TempStore store(stars, some_ratings());
  store->rate(user, "i1", 5);
  store->rate("u1", item, 5);
  store->compact();
  store->rate(user, item, 2);
  REQUIRE(files_holding(store.folder.path(), "secret").find(".sst") != std::string::npos);

  CHECK(store->write(Batch().forget_user(user).forget_item(item).forget_user("nobody")) == 2);
  CHECK_FALSE(store->has_user(user));
  CHECK_FALSE(store->has_item(item));
  store->compact();
  CHECK(files_holding(store.folder.path(), "secret") == "");
  CHECK(files_holding(store.folder.path(), "unsettled") == "");
  CHECK(store->verify().sound());
}

TEST_CASE("rescale works from the values as given, or changes nothing") {
  const std::vector<Rating> ratings = {{"a", "x", 1.5, 7}, {"a", "y", 4}, {"b", "x", 3.5}};
  TempStore store(Scale::continuous(1, 5, 1), ratings);
  check_error(ErrorKind::invalid_input, ".5", [&] { store->rescale(stars); });
  CHECK(store->scale() == Scale::continuous(1, 5, 1));

  Model model(Scale::interval(0, 10, 0.5));
  model.load(ratings);
  store->rescale(model.scale());
  check_contents(store.store, model);
  CHECK(store->verify().sound());
}

TEST_CASE("a backup restores exactly, with positions, and overwrites nothing") {
  TempStore store(stars, some_ratings());
  const Position position{.offset = 7, .fingerprint = "abc"};
  store->write(Batch().rate("ann", "Up", 5).set_position("log", position));
  const TempFolder folder;
  CHECK(store->backup(folder / "backup") == store->stats().ratings);
  CHECK(restore(folder / "backup", folder / "new") == store->stats().ratings);
  CHECK_THROWS_AS(store->backup(folder / "new"), Error);
  CHECK_THROWS_AS(restore(folder / "backup", folder / "new"), Error);
  const Store restored = Store::open(folder / "new");
  CHECK(all_ratings(restored) == all_ratings(store.store));
  CHECK(restored.position("log") == position);

  for (const fs::path& file : fs::directory_iterator(folder / "backup")) {
    if (file.extension() != ".sst") continue;
    CAPTURE(file);
    const std::string sound = read_text(file);
    std::string damaged = sound;
    damaged[10] ^= 1;
    write_text(file, damaged);
    check_error(ErrorKind::damaged, "", [&] { restore(folder / "backup", folder / "other"); });
    CHECK_FALSE(Store::exists(folder / "other"));
    write_text(file, sound);
  }
}

TEST_CASE("upkeep runs while other threads query and write") {
  TempStore store(stars, some_ratings());
  Store follower = Store::open(store.folder.path(), {.mode = OpenMode::read_only});
  Model model(Scale::interval(0, 10));
  model.load(some_ratings());
  const TempFolder folder;

  std::atomic<bool> done = false;
  const auto until_done = [&](const std::function<void()>& step) {
    return std::async(std::launch::async, [&done, step] {
      for (; !done; std::this_thread::sleep_for(std::chrono::milliseconds(1))) step();
    });
  };
  RandomRatings random(stars, {.users = 300, .items = 100}, 2);
  auto writing = until_done([&] {
    const Batch batch = batch_of(random.ratings(5));
    store->write(batch);
    model.write(batch);
  });
  auto querying = until_done([&] {
    CHECK(store->recommend("u1").size() == 10);
    CHECK(follower.recommend("u1").size() == 10);
  });
  const std::vector<std::function<void()>> chores = {
      [&] { store->compact(); },
      [&] { store->rescale(model.scale()); },
      [&] {
        const std::uint64_t copied = store->backup(folder / "copy");
        CHECK(verify(folder / "copy").ratings == copied);
      },
      [&] { CHECK(store->repair().complete()); },
  };
  for (const auto& chore : chores) {
    CHECK_NOTHROW(chore());
    CHECK_NOTHROW(CHECK(store->verify().sound()));
    CHECK_NOTHROW(follower.refresh());
  }
  done = true;
  writing.get();
  querying.get();
  check_contents(store.store, model);
  follower.refresh();
  check_contents(follower, model);
}

TEST_CASE("one-shot writes leave a small store of few files") {
  const TempFolder folder;
  constexpr std::uint64_t cycles = 100;
  for (std::uint64_t cycle = 0; cycle < cycles; ++cycle) {
    Store::open(folder.path(), {.scale = stars}).rate(std::to_string(cycle), "Up", 5);
  }
  std::uintmax_t bytes = 0;
  int files = 0;
  for (const auto& entry : fs::directory_iterator(folder.path())) {
    bytes += entry.file_size();
    ++files;
  }
  CHECK(files < 60);
  CHECK(bytes < 500'000);
  CHECK(verify(folder.path()).ratings == cycles);
}

}  // namespace
}  // namespace cairn::test
