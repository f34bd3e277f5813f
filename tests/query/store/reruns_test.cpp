// An import or an ingest that is run again, after its input has grown, been mended or been
// replaced.

#include <cairn/files.hpp>

#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"
#include "tests/support/text_files.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <string>
#include <vector>

namespace cairn::test {
namespace {

using Ratings = std::vector<Rating>;

std::string events(int first, int end) {
  std::string text;
  for (int row = first; row < end; ++row) text += fmt::format("u{},i{}\n", row % 7, row);
  return text;
}

/// Each test runs once with ingest and once with import.
struct Log : TempStore {
  Log() : TempStore(Scale::counts()) {
    SUBCASE("ingest") { streams = true; }
    SUBCASE("import") { streams = false; }
  }

  /// Returns the total of all counts afterwards.
  double count(const std::string& text, const std::string& name = "log") {
    const auto file = write_text(inputs / name, text);
    if (streams) {
      ingest(store, file, {.format = format, .batch_rows = 40});
    } else {
      import_files(store, std::array{file}, format);
    }
    return total();
  }

  [[nodiscard]] double total() const {
    double sum = 0;
    for (const Rating& rating : all_ratings(store)) sum += rating.value;
    return sum;
  }

  TempFolder inputs;
  FileFormat format{.add = true};
  bool streams = false;
};

TEST_CASE_FIXTURE(Log, "a log counts once as it is repeated, grows and is rotated") {
  for (const int rows : {1, 1, 5, 31, 32, 33, 33, 100, 100}) CHECK(count(events(0, rows)) == rows);
  CHECK(count(events(200, 210)) == 110);
  CHECK(count(events(0, 120), "log.1") == 130);
  CHECK(count(events(200, 220)) == 140);
  CHECK(count(events(0, 10)) == 140);
  format.count_again = true;
  CHECK(count(events(0, 120)) == 260);
  format.count_again = false;
  CHECK(count(events(0, 121)) == 261);
}

TEST_CASE_FIXTURE(Log, "different logs that begin alike are each counted once") {
  for (int round = 0; round < 2; ++round) {
    for (const char* text : {"a,x\nb,y\n", "a,x\nc,z\n", "a,y\n", "a,x\nc,y\nb,y\n"}) count(text);
    CHECK(total() == 8);
  }
  for (int round = 0; round < 2; ++round) CHECK(count("a,x\n") == 9);
}

TEST_CASE_FIXTURE(Log, "a rerun after mending a bad row counts each row once") {
  int rows = 0;
  for (const int good : {2, 90}) {
    const std::string before = events(1000 * good, 1001 * good);
    for (int round = 0; round < 2; ++round) {
      check_error(invalid, "the id is empty", [&] { count(before + "z,\nz,y\n"); });
    }
    CHECK(count(before + "z,x\nz,y\n") == (rows += good + 2));
  }
}

TEST_CASE_FIXTURE(Log, "a log that was edited after it was counted is refused") {
  count(events(0, 100));
  for (const std::string& edited : {events(0, 99), events(0, 50) + events(51, 120),
                                    events(0, 3) + events(4, 100), "u0,i999\n" + events(0, 100)}) {
    check_error(invalid, "nothing was counted", [&] { count(edited); });
  }
  format.skip_bad = true;
  CHECK(count("a,x\nb,\nc,z\n") == 102);
  check_error(invalid, "nothing was counted", [&] { count("a,x\nb,y\nc,z\n"); });
  CHECK(total() == 102);
}

TEST_CASE_FIXTURE(Log, "a log that is read at every byte ends up counted exactly") {
  const std::string log = "user,item,count\nbob,98,12\nbob,987,345\r\nbob,98,1\n";
  for (std::size_t size = log.find('9'); size <= log.size(); ++size) {
    // A row that lacks its last column is bad until more of it is written.
    try {
      count(log.substr(0, size));
    } catch (const Error& error) {
      CHECK(error.kind() == invalid);
    }
  }
  CHECK(all_ratings(store) == Ratings{{"bob", "98", 13}, {"bob", "987", 345}});
}

TEST_CASE_FIXTURE(Log, "an id that was cut short is taken back") {
  count("user,item\nbob,98");
  count("user,item\nbob,987\n");
  CHECK(all_ratings(store) == Ratings{{"bob", "987", 1}});
  CHECK_FALSE(store.has_item("98"));
}

TEST_CASE_FIXTURE(Log, "import, ingest and a named source know each other's logs") {
  const auto file = write_text(inputs / "first", events(0, 50));
  ingest(store, file, {.source = "shop", .format = format});
  CHECK(count(events(0, 60)) == 60);
  const auto other = write_text(inputs / "second", events(100, 110));
  const ImportSummary summary =
      import_files(store, std::array{inputs / "log", other, other}, format);
  CHECK(summary.files.at(0).counted_before == 60);
  CHECK(total() == 70);
}

TEST_CASE("a file that is ingested at every byte ends with the finished file's ratings") {
  std::string source;
  SUBCASE("with a source") { source = "log"; }
  SUBCASE("with none") { source = ""; }
  const TempFolder inputs;
  const auto feed = [&](Store& store, const std::string& log) {
    for (std::size_t size = log.find('\n'); size <= log.size(); ++size) {
      try {
        ingest(store, write_text(inputs / "log", log.substr(0, size)), {.source = source});
      } catch (const Error& error) {
        CHECK(error.kind() == invalid);
      }
    }
  };
  TempStore clicks(Scale::unary(), Ratings{{"bob", "9", 1, 77}});
  feed(clicks.store, "user,item\nbob,987\nbob,98765\n");
  CHECK(all_ratings(clicks.store) ==
        Ratings{{"bob", "9", 1, 77}, {"bob", "987", 1}, {"bob", "98765", 1}});

  TempStore stars(Scale::interval(0, 10), Ratings{{"ann", "x", 3, 500}});
  feed(stars.store, "user,item,time,rating\nbob,x,1,10\nann,x,400,10\n");
  CHECK(all_ratings(stars.store) == Ratings{{"ann", "x", 3, 500}, {"bob", "x", 10, 1}});
  TempStore timed(Scale::interval(0, 10), Ratings{{"ann", "x", 3, 500}});
  feed(timed.store, "user,item,rating,time\nann,x,10,400\n");
  CHECK(all_ratings(timed.store) == Ratings{{"ann", "x", 3, 500}});
}

TEST_CASE("a pipe that ends in mid-line is an error, and only that line is left out") {
  TempStore stars(Scale::interval(0, 10));
  std::array<int, 2> ends = {};
  REQUIRE(::pipe(ends.data()) == 0);
  const std::string_view text = "ann,x,5\nbob,x,1";
  REQUIRE(::write(ends[1], text.data(), text.size()) == std::ssize(text));
  ::close(ends[1]);
  check_error(invalid, "in the middle of a line",
              [&] { ingest(stars.store, fmt::format("/dev/fd/{}", ends[0])); });
  ::close(ends[0]);
  CHECK(all_ratings(stars.store) == Ratings{{"ann", "x", 5}});
}

TEST_CASE("importing a file with no times again does not undo a later rating") {
  const TempFolder inputs;
  TempStore stars(Scale::interval(1, 5));
  import_files(stars.store, std::array{write_text(inputs / "in", "ann,x,1\nann,y,1\n")});
  stars->rate("ann", "x", 5);
  const auto summary =
      import_files(stars.store, std::array{write_text(inputs / "in", "ann,x,1\nann,y,2\n")});
  CHECK(summary.load.outdated == 1);
  CHECK(stars->ratings_of("x").at(0).value == 5);
  CHECK(stars->ratings_of("y").at(0).value == 2);
}

TEST_CASE("a position of format 1 still resumes") {
  const TempFolder inputs;
  TempStore stars(Scale::interval(1, 5));
  stars->write(Batch().set_position("log", {.offset = 2, .fingerprint = "158ddf36b60de60b"}));
  CHECK(ingest(stars.store, write_text(inputs / "in", "a,x,1\nb,x,2\nc,x,3\n"), {.source = "log"})
            .resumed == 2);
  CHECK(all_ratings(stars.store) == Ratings{{"c", "x", 3}});
}

}  // namespace
}  // namespace cairn::test
