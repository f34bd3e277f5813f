// What may happen around an open writer: to its folder, its descriptors and its callers.

#include "tests/storage/disk_image.hpp"
#include "tests/storage/faulty_disk.hpp"
#include "tests/storage/trials.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>
#include <sys/fsuid.h>
#include <sys/resource.h>

#include <future>

namespace cairn::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

struct OpenStore {
  OpenStore() { store->rate("ann", "tea", 3); }

  TempFolder temp;
  fs::path folder = temp / "s";
  std::optional<Store> store = Store::open(folder, {.scale = trial_scale()});
};

TEST_CASE_FIXTURE(OpenStore, "a writer leaves alone the store that has taken its folder's name") {
  const auto rows = trial_ratings().ratings(50);
  bool moved = false;
  bool writes = false;
  const auto then_write_or_not = [&] {
    SUBCASE("and only closed") {}
    SUBCASE("and written to") { writes = true; }
  };
  SUBCASE("deleted") {
    fs::remove_all(folder);
    make_store(folder, rows);
    then_write_or_not();
  }
  SUBCASE("moved") {
    fs::rename(folder, temp / "old");
    make_store(folder, rows);
    moved = true;
    then_write_or_not();
  }
  SUBCASE("emptied and refilled") {
    for (const auto& [name, bytes] : read_image(folder)) fs::remove(folder / name);
    make_store(temp / "other", rows);
    fs::copy(temp / "other", folder);
    then_write_or_not();
  }
  const DiskImage successor = read_image(folder);
  if (writes) {
    check_error(ErrorKind::io, "replaced", [&] { store->rate("bob", "tea", 1); });
    check_error(ErrorKind::io, "replaced", [&] { store->load(bulk_of(rows)); });
    check_error(ErrorKind::io, "replaced", [&] { store->compact(); });
    check_error(ErrorKind::io, "replaced", [&] { store->save_settings({}); });
    CHECK(store->write_fault());
    CHECK(store->has_user("ann"));
  }
  store.reset();
  CHECK(read_image(folder) == successor);
  if (moved) CHECK(verified_ratings(temp / "old").size() == 1);
}

TEST_CASE("a folder that is replaced in the middle of a compaction is left alone too") {
  const TempFolder temp;
  RandomRatings random = trial_ratings();
  make_store(temp / "s", random.ratings(50));
  make_store(temp / "next", random.ratings(50));
  const DiskImage successor = read_image(temp / "next");
  FaultyDisk disk(temp / "s");
  {
    storage::Engine engine(temp / "s", {}, disk.env());
    engine.write(batch_of(random.ratings(5)));
    disk.after(3, [&] {
      fs::rename(temp / "s", temp / "old");
      fs::rename(temp / "next", temp / "s");
    });
    engine.compact();
  }
  CHECK(read_image(temp / "s") == successor);
  CHECK(verify(temp / "old").sound());
}

TEST_CASE_FIXTURE(OpenStore, "writes fail while the folder is away, and work once it is back") {
  fs::rename(folder, temp / "away");
  check_error(ErrorKind::io, "moved", [&] { store->rate("bob", "tea", 1); });
  CHECK_FALSE(fs::exists(folder));
  fs::rename(temp / "away", folder);
  CHECK_FALSE(store->write_fault());
  store->rate("cy", "tea", 1);
  CHECK(verified_ratings(folder).size() == 2);
}

// The undefined-behaviour sanitizer opens a pipe to check an object's type, and blames the object
// if it cannot.
#ifndef CAIRN_SANITIZED
TEST_CASE_FIXTURE(OpenStore, "writes recover from running out of descriptors") {
  rlimit usual{};
  ::getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit none{0, usual.rlim_max};
  std::string message;
  ::setrlimit(RLIMIT_NOFILE, &none);
  try {
    store->compact();
  } catch (const Error& fault) {
    message = fault.what();
  }
  const auto fault = store->write_fault();
  ::setrlimit(RLIMIT_NOFILE, &usual);
  CHECK(message.find("Too many open files") != std::string::npos);
  CHECK(message.find(fs::canonical(folder)) != std::string::npos);
  CHECK(fault.value().kind() == ErrorKind::io);
  store->rate("bob", "tea", 1);
  CHECK_FALSE(store->write_fault());
  CHECK(verified_ratings(folder).size() == 2);
}
#endif

TEST_CASE_FIXTURE(OpenStore,
                  "a table that may not be read is not called damaged, or repaired away") {
  store.reset();
  fs::permissions(temp.path(), fs::perms::all);
  fs::permissions(folder, fs::perms::all);
  for (const auto& [name, bytes] : read_image(folder)) {
    fs::permissions(folder / name, name.extension() == ".sst" ? fs::perms::none : fs::perms::all);
  }
  // Permissions do not bind root, so this thread takes another user's for a while.
  constexpr uid_t nobody = 65'534;
  const auto user = static_cast<uid_t>(::setfsuid(nobody));
  check_error(ErrorKind::io, "Permission denied", [&] { verify(folder); });
  check_error(ErrorKind::io, "", [&] { repair(folder); });
  ::setfsuid(user);
  CHECK_FALSE(fs::exists(folder / "damaged-1"));
}

TEST_CASE("a reader notices another store at its path, though their totals are the same") {
  const TempFolder temp;
  make_store(temp / "s", std::vector<Rating>{{"ann", "tea"}});
  Store reader = Store::open(temp / "s", {.mode = OpenMode::read_only});
  fs::remove_all(temp / "s");
  make_store(temp / "s", std::vector<Rating>{{"bob", "tea"}});
  reader.refresh();
  CHECK(reader.has_user("bob"));
}

TEST_CASE_FIXTURE(OpenStore, "a handler may hold the last reference to its store") {
  std::promise<void> closed;
  std::shared_ptr<Store> shared(new Store(std::move(*store)), [&](const Store* last) {
    delete last;
    closed.set_value();
  });
  std::promise<void> let_go;
  shared->submit(Batch().rate("bob", "tea"),
                 [shared, go = let_go.get_future().share()](const auto&, auto) { go.wait(); });
  shared->submit(Batch().rate("cy", "tea"), [](const auto&, auto) {});
  shared.reset();
  let_go.set_value();
  REQUIRE(closed.get_future().wait_for(60s) == std::future_status::ready);
  CHECK(Store::open(folder).stats().ratings == 3);
}

TEST_CASE_FIXTURE(OpenStore, "a repair does not wait for a visitor, which may be about to write") {
  store->all_ratings([&](std::string_view, const std::vector<Rating>&) {
    CHECK(std::async([&] { return store->repair(); }).get().complete());
    store->rate("bob", "tea", 1);
  });
  CHECK(verified_ratings(folder).size() == 2);
}

TEST_CASE_FIXTURE(OpenStore, "compaction erases the files that a repair kept, or names them") {
  store->write(Batch().rate("Zebedee", "tea").set_position("Zebedee", {}));
  store.reset();
  SUBCASE("nothing was lost") {
    CHECK(repair(folder).complete());
    store = Store::open(folder);
    store->write(Batch().forget_user("Zebedee"));
  }
  SUBCASE("something was lost") {
    fs::remove(folder / "SYNCED");
    const RepairReport report = repair(folder);
    CHECK_FALSE(report.complete());
    store = Store::open(folder);
    store->write(Batch().forget_user("Zebedee"));
    check_error(ErrorKind::io, "s/damaged-1'", [&] { store->compact(); });
    CHECK(fs::remove_all(report.damaged_files) > 1);
  }
  store->compact();
  for (const auto& [name, bytes] : read_image(folder)) {
    CHECK_MESSAGE(bytes.find("Zebedee") == std::string::npos, name);
  }
}

}  // namespace
}  // namespace cairn::test
