#include "storage/write/retry_keys.hpp"

#include "storage/write/writer.hpp"
#include "tests/storage/disk_image.hpp"
#include "tests/storage/trials.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>

#include <atomic>
#include <ctime>

namespace cairn::test {
namespace {

double count_of(const Store& store) { return store.ratings_by("ann").at(0).value; }

TEST_CASE("a keyed batch counts once, across a restart, a backup and a repair") {
  const TempFolder temp;
  const Batch batch = Batch().add("ann", "tea", 2).unrate("bob", "jam").set_key("order 1");
  const auto check_repeat = [&](const std::filesystem::path& folder) {
    Store store = Store::open(folder, {.scale = Scale::counts()});
    CHECK(store.write(batch) == 1);
    CHECK(store.write(batch) == 1);
    CHECK(count_of(store) == 2);
  };
  check_repeat(temp / "s");
  check_repeat(temp / "s");
  backup(temp / "s", temp / "copy");
  check_repeat(temp / "copy");
  CHECK(repair(temp / "s").complete());
  check_repeat(temp / "s");
}

TEST_CASE("repeats that share a commit count once") {
  const TempFolder temp;
  std::atomic<std::size_t> effective = 0;
  {
    Store store = Store::open(temp / "s", {.scale = Scale::counts()});
    for (int i = 0; i < 200; ++i) {
      store.submit(Batch().add("ann", "tea").set_key(std::to_string(i % 5)),
                   [&](const std::exception_ptr&, std::size_t count) { effective += count; });
    }
  }
  CHECK(effective == 200);
  CHECK(count_of(Store::open(temp / "s")) == 5);
}

TEST_CASE("a key is refused for other contents, and a refused write does not use its key up") {
  TempStore store(Scale::counts());
  store->write(Batch().add("ann", "tea").set_key("k"));
  for (Batch other : {Batch().add("ann", "tea", 2), Batch().add("annt", "ea"), Batch(),
                      Batch().rate("ann", "tea"), Batch().add("ann", "tea", 1, 5)}) {
    check_error(ErrorKind::invalid_input, "different write",
                [&] { store->write(other.set_key("k")); });
  }
  check_error(ErrorKind::invalid_input, "",
              [&] { store->write(Batch().add("", "x").set_key("j")); });
  store->write(Batch().add("ann", "tea").set_key("j"));
  CHECK(count_of(store.store) == 2);
  check_error(ErrorKind::invalid_input, "key is empty", [&] { store->check(Batch().set_key("")); });
}

TEST_CASE("a write that had no effect is remembered too") {
  TempStore store(Scale::counts());
  const Batch removal = Batch().unrate("ann", "tea").set_key("k");
  CHECK(store->write(removal) == 0);
  store->add("ann", "tea");
  CHECK(store->write(removal) == 0);
  CHECK(count_of(store.store) == 1);
}

TEST_CASE("a keyed load counts once") {
  TempStore store(Scale::counts());
  const auto load_events = [&](std::string_view item, double amount) {
    Bulk bulk = Bulk::of_events();
    bulk.add("ann", item, amount);
    bulk.add("ann", item, 1);
    bulk.set_key("monday");
    return store->load(std::move(bulk));
  };
  CHECK_FALSE(load_events("tea", 2).repeated);
  const LoadSummary again = load_events("tea", 2);
  CHECK(again.repeated);
  CHECK(again.rows == 2);
  CHECK(again.added == 1);
  check_error(ErrorKind::invalid_input, "different write", [&] { load_events("tea", 3); });
  check_error(ErrorKind::invalid_input, "different write", [&] { load_events("jam", 2); });
  CHECK(count_of(store.store) == 3);
}

TEST_CASE("a key keeps no id, and its repeat does not bring a forgotten user back") {
  TempStore store(Scale::counts());
  const Batch batch = Batch().add("Zebedee", "tea").set_key("Zebedee's order");
  store->write(batch);
  store->write(Batch().forget_user("Zebedee"));
  store->compact();
  store->write(batch);
  CHECK_FALSE(store->has_user("Zebedee"));
  for (const auto& [name, bytes] : read_image(store.folder.path())) {
    CHECK(bytes.find("Zebedee") == std::string::npos);
  }
}

TEST_CASE("keys expire after their time, and the oldest make room for new ones") {
  const TempFolder temp;
  const storage::Engine engine(temp / "s", {.scale = Scale::counts()});
  const auto keyed = [](int key) {
    return storage::KeyedWrite::of(Batch().set_key(std::to_string(key)));
  };
  const auto remember = [&](int key, Time now) {
    const auto state = engine.cache().current();
    storage::RetryKeys keys(state->snapshot, now, 10);
    keys.remember(keyed(key), {1});
    engine.writer().write_records([&](storage::RecordSink& sink) { keys.encode_into(sink); });
  };
  const auto known = [&](int key, Time now) {
    return storage::RetryKeys(engine.cache().current()->snapshot, now).find(keyed(key)).has_value();
  };
  const auto records = [&] {
    std::size_t count = 0;
    engine.cache().current()->snapshot.scan(storage::Family::meta, "retry",
                                            [&](auto, auto) { ++count; });
    return count;
  };
  for (int key = 0; key < 25; ++key) remember(key, 100);
  CHECK_FALSE(known(14, 100));
  CHECK(known(15, 100 + retry_key_seconds));
  CHECK(records() == 22);

  const Time later = 101 + retry_key_seconds;
  CHECK_FALSE(known(24, later));
  for (const int key : {24, 25, 26}) remember(key, later);
  CHECK(known(24, later));
  CHECK(records() == 8);
  engine.writer().compact();
  CHECK(records() == 2);
}

TEST_CASE("add is stamped like rate, and a row of a log is not") {
  TempStore store(Scale::counts());
  const Time before = std::time(nullptr);
  store->add("ann", "a");
  store->add("ann", "b", 1, 50);
  store->write(Batch().add("ann", "c").add_row({"ann", "d"}).set_stamp(70));
  const auto counts = store->ratings_by("ann");
  CHECK(counts.at(0).time >= before);
  CHECK(counts.at(1).time == 50);
  CHECK(counts.at(2).time == 70);
  CHECK_FALSE(counts.at(3).time);
}

TEST_CASE("check and write refuse the same batches") {
  TempStore store(Scale::interval(1, 5));
  const std::string long_id(5000, 'x');
  for (const Batch& batch : {Batch().unhide(long_id), Batch().hide(long_id),
                             Batch().rate("a", "b").set_stamp(latest_time + 1),
                             Batch().add_row({"a", "b"}), Batch().set_key(long_id)}) {
    check_error(ErrorKind::invalid_input, "", [&] { store->check(batch); });
    check_error(ErrorKind::invalid_input, "", [&] { store->write(batch); });
  }
}

}  // namespace
}  // namespace cairn::test
