#include <cairn/files.hpp>

#include "tests/support/stores.hpp"
#include "tests/support/text_files.hpp"

#include <doctest/doctest.h>

#include <array>
#include <random>
#include <sstream>

namespace cairn::test {
namespace {

using doctest::Contains;

std::string exported(const Store& store) {
  std::ostringstream out;
  export_csv(store, out);
  return out.str();
}

void check_round_trip(const Scale& scale, std::span<const Rating> ratings) {
  const TempStore original(scale, ratings);
  TempStore copy(scale);
  const TempFolder folder;
  import_files(copy.store, std::array{write_text(folder / "out.csv", exported(original.store))});
  CHECK(all_ratings(copy.store) == all_ratings(original.store));
}

TEST_CASE("export is sorted, quoted and safe to open in a spreadsheet") {
  const TempStore ratings(
      Scale::interval(1, 5, 0.5),
      std::vector<Rating>{{"b", "x,\"y\"", 4.5, 7}, {"=1+1", "'@a", 1}, {"a", "'plain", 2}});
  CHECK(exported(ratings.store) ==
        "user,item,rating,timestamp\n"
        "'=1+1,''@a,1,\n"
        "a,'plain,2,\n"
        "b,\"x,\"\"y\"\"\",4.5,7\n");
}

TEST_CASE("export then import keeps any id, value and time") {
  constexpr auto pieces = std::to_array<std::string_view>({"a",
                                                           "0",
                                                           " ",
                                                           "\t",
                                                           ",",
                                                           ";",
                                                           "::",
                                                           "\"",
                                                           "'",
                                                           "=",
                                                           "+",
                                                           "-",
                                                           "@",
                                                           "\n",
                                                           "\r",
                                                           "é",
                                                           "\x1b",
                                                           "\xEF\xBB\xBF",
                                                           "user",
                                                           "NA",
                                                           ".0",
                                                           "1E+12",
                                                           std::string_view("\0", 1)});
  const std::array<std::optional<Time>, 6> times = {
      std::nullopt, 0, -5, 1'700'000'000, -62'135'596'800, 253'402'300'799};
  std::mt19937_64 random(1);
  const auto id = [&] {
    std::string text;
    for (auto left = 1 + (random() % 4); left > 0; --left)
      text += pieces.at(random() % pieces.size());
    return text;
  };
  std::uniform_real_distribution<double> value(-10, 10);
  std::vector<Rating> ratings(3000);
  for (Rating& rating : ratings) {
    rating = {id(), id(), value(random), times.at(random() % times.size())};
  }
  check_round_trip(Scale::continuous(-10, 10, 0.5), ratings);
  check_round_trip(Scale::ordinal({"3", "so so", "1"}),
                   std::vector<Rating>{{"a", "x", 1}, {"a", "y", 2}, {"a", "z", 3}});
  check_round_trip(Scale::unary(), {});
}

TEST_CASE("a new store takes the scale that holds all of its files") {
  const TempFolder folder;
  const auto summary =
      import_files(folder / "store", std::array{write_text(folder / "a", "ann,x,1\nann,y,5\n"),
                                                write_text(folder / "b", "ann\tx\t2.5\n")});
  CHECK(summary.scale == Scale::interval(0.5, 5, 0.5));
  CHECK(summary.scale_inferred);
  CHECK(summary.load.added == 2);
  CHECK(summary.load.replaced == 1);
  CHECK(Store::open(folder / "store").ratings_by("ann").front().value == 2.5);
}

TEST_CASE("a bad file changes no store and creates none") {
  const TempFolder folder;
  const auto good = write_text(folder / "good", "ann,x,1\nann,y,5\n");
  TempStore existing(Scale::interval(1, 5), std::vector<Rating>{{"ann", "x", 3}});
  const std::string before = exported(existing.store);
  for (const char* text : {"bob,x,2\nbob,y,55\n", "bob,x,2\nbob,y\n", "bob,x\n"}) {
    CAPTURE(text);
    const std::array files = {good, write_text(folder / "bad", text)};
    CHECK_THROWS_AS(import_files(existing.store, files), Error);
    CHECK(exported(existing.store) == before);
    CHECK_THROWS_AS(import_files(folder / "new", files), Error);
    CHECK_FALSE(std::filesystem::exists(folder / "new"));
  }
  CHECK_THROWS_WITH(import_files(existing.store, std::array{write_text(folder / "bad", "a,b,55")}),
                    Contains("bad, line 1: column 3 (rating)"));
  CHECK_THROWS_WITH(import_files(folder / "new", std::array{write_text(folder / "empty", "")}),
                    Contains("with scale set to"));
}

TEST_CASE("export reports a stream that fails") {
  const TempStore ratings(Scale::unary());
  std::ostream broken(nullptr);
  CHECK_THROWS_AS(export_csv(ratings.store, broken), Error);
}

}  // namespace
}  // namespace cairn::test
