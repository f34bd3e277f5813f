#include <cairn/files.hpp>

#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"
#include "tests/support/text_files.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <future>
#include <semaphore>

namespace cairn::test {
namespace {

using namespace std::chrono_literals;
using Counts = std::vector<std::uint64_t>;

std::string rows(int count) {
  std::string text;
  for (int row = 0; row < count; ++row) text += fmt::format("u{},i{},3\n", row / 50, row % 50);
  return text;
}

struct Feed : TempStore {
  Feed() : TempStore(Scale::interval(0, 10)) {}

  IngestSummary run(const std::string& text) {
    reported.clear();
    return ingest(store, write_text(inputs / "log", text), options);
  }

  TempFolder inputs;
  Counts reported;
  IngestOptions options{.source = "log",
                        .on_durable = [this](auto count) { reported.push_back(count); }};
};

TEST_CASE_FIXTURE(Feed, "a rerun of a grown input neither skips nor repeats") {
  CHECK(run("user,item,rating\n" + rows(2500)).durable == 2500);
  CHECK(reported == Counts{1000, 2000, 2500});
  store.unrate("u0", "i0");
  store.unrate("u49", "i49");
  CHECK(run("user,item,rating\n" + rows(2600)).resumed == 2500);
  CHECK(reported == Counts{2500, 2600});
  CHECK(store.stats().ratings == 2598);

  options.source.clear();
  CHECK(run(rows(10)).resumed == 0);
  CHECK(store.ratings_by("u0").at(0) == Rating{"u0", "i0", 3});
  CHECK(store.position("log").value_or(Position()).offset == 2600);
}

TEST_CASE_FIXTURE(Feed, "a different or shorter input is refused and changes nothing") {
  run(rows(20));
  const auto before = store.position("log");
  for (const std::string& text : {"x" + rows(30), rows(19), rows(19) + "u0,i19,4\n", rows(0)}) {
    check_error(ErrorKind::invalid_input, "under a new name", [&] { run(text); });
    CHECK(reported.empty());
  }
  CHECK(store.position("log") == before);
  CHECK(store.stats().ratings == 20);
}

TEST_CASE_FIXTURE(Feed, "a half-written last line is completed by the next run") {
  CHECK(run("a,x,5\nb,x,1").durable == 2);
  check_error(ErrorKind::invalid_input, "different", [&] { run("a,x,5\nb,x,2\n"); });
  CHECK_FALSE(run("a,x,5\nb,x,1").completed_row);
  check_error(ErrorKind::invalid_input, "line 3", [&] { run("a,x,5\nb,x,10\nc,"); });
  CHECK(run("a,x,5\nb,x,10\nc,x,2").resumed == 2);
  CHECK_FALSE(run("a,x,5\nb,x,10\nc,x,2\n").completed_row);
  CHECK(all_ratings(store) == std::vector<Rating>{{"a", "x", 5}, {"b", "x", 10}, {"c", "x", 2}});
}

TEST_CASE_FIXTURE(Feed, "a bad row stops it after the rows before it, and can be mended") {
  for (const char* bad : {"z,z,11\n", "z,z\n", "\xff,z,1\n"}) {
    check_error(ErrorKind::invalid_input, "line 1201", [&] { run(rows(1200) + bad + "y,y,1\n"); });
    CHECK(reported.back() == 1200);
    CHECK(store.stats().ratings == 1200);
  }
  CHECK(run(rows(1200) + "z,z,1\ny,y,1\n").durable == 1202);
}

TEST_CASE_FIXTURE(Feed, "no batch commits after one that the store refused") {
  options.batch_rows = 1;
  options.on_durable = [&](auto /*count*/) { store.rescale(Scale::interval(1, 5)); };
  check_error(ErrorKind::invalid_input, "off the scale", [&] { run("a,x,1\nb,x,9\nc,x,1\n"); });
  CHECK(store.stats().ratings == 1);
  CHECK(store.position("log").value_or(Position()).offset == 1);
}

TEST_CASE_FIXTURE(Feed, "a lone row on a silent pipe is reported, and a stop ends the wait") {
  REQUIRE(::mkfifo((inputs / "pipe").c_str(), S_IRWXU) == 0);
  std::stop_source stop;
  std::counting_semaphore<> durable(0);
  options.stop = stop.get_token();
  options.on_durable = [&](auto /*count*/) { durable.release(); };
  auto running =
      std::async(std::launch::async, [&] { return ingest(store, inputs / "pipe", options); });
  std::ofstream pipe(inputs / "pipe");
  for (const char* text : {"a,x,1\n", "b,x,2\nc,x,1"}) {
    pipe << text << std::flush;
    CHECK(durable.try_acquire_for(20s));
  }
  stop.request_stop();
  const IngestSummary summary = running.get();
  CHECK(summary.stopped);
  CHECK(summary.durable == 2);
  CHECK(store.stats().ratings == 2);
}

TEST_CASE_FIXTURE(Feed, "a stop commits the batch in hand") {
  std::stop_source stop;
  options.stop = stop.get_token();
  options.on_durable = [&](auto /*count*/) { stop.request_stop(); };
  CHECK(run(rows(5000)).durable == 2000);
  CHECK(store.stats().ratings == 2000);
}

}  // namespace
}  // namespace cairn::test
