#include <cairn/files.hpp>

#include "tests/storage/files/reading.hpp"
#include "tests/support/text_files.hpp"
#include "tools/support/temp_folder.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <string>
#include <vector>

namespace cairn::test {
namespace {

using doctest::Contains;

std::string gzip(std::string_view text) {
  const TempFolder folder;
  gzFile file = gzopen((folder / "packed").c_str(), "wb");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  return read_text(folder / "packed");
}

TEST_CASE("the usual forms of a file give the same ratings") {
  const Ratings expected = {{"ann", "007", 4.5}, {"bob", "Amélie", -2}};
  for (const std::string_view text : {
           "ann,007,4.5\nbob,Amélie,-2\n",
           "ann,007,+4.50\nbob,Amélie,-2.0",
           "ann\t007\t4.5\nbob\tAmélie\t-2\n",
           "ann::007::4.5\nbob::Amélie::-2\n",
           "ann;007;4.5\nbob;Amélie;-2\n",
           "ann|007|4.5\nbob|Amélie|-2\n",
           "ann,007,4.5\r\nbob,Amélie,-2\r\n",
           "ann,007,4.5\rbob,Amélie,-2\r",
           "\n ann , 007 , 4.5 \n,,\n\nbob,Amélie,-2\n\n",
           "\xEF\xBB\xBFuser,item,rating\nann,007,4.5\nbob,Amélie,-2\n",
           "\"user\",\"item\",\"rating\"\r\n\"ann\",\"007\",4.5\r\n\"bob\", \"Amélie\" ,\"-2\"",
           "Score,movie_id,note,User-ID\n4.5,007,x,ann\n-2,Amélie,,bob\n",
           ",userId,ISBN,review_score\n0,ann,007,4.5\n1,bob,Amélie,-2\n",
           "user,item,rating,timestamp\nann,007,4.5,\nbob,Amélie,-2,\n",
       }) {
    CAPTURE(text);
    CHECK(read(text) == expected);
    CHECK(read(gzip(text)) == expected);
  }
}

TEST_CASE("quotes protect separators, quotes, spaces and line breaks") {
  CHECK(read("\"a,b\",\" say \"\"hi\"\"\r\n\nnow \",1\nc,12\" single,2\n") ==
        Ratings{{"a,b", " say \"hi\"\r\n\nnow ", 1}, {"c", "12\" single", 2}});
  CHECK(read("ann\tOne, Two, Three, Four\t5\n") == Ratings{{"ann", "One, Two, Three, Four", 5}});
}

TEST_CASE("two columns are unary and a fourth is the time") {
  CHECK(read("ann,a\n") == Ratings{{"ann", "a", 1}});
  CHECK(read("user,item,timestamp\nann,a,77\n") == Ratings{{"ann", "a", 1, 77}});
  for (const std::string time : {"1700000000", "1700000000.0", "1700000000123"}) {
    CHECK(read("ann,a,3," + time) == Ratings{{"ann", "a", 3, 1'700'000'000}});
  }
}

TEST_CASE("a first row of data is kept even if an id looks like a heading") {
  CHECK(read("user,Time,5\n") == Ratings{{"user", "Time", 5}});
  CHECK(read("ann,Movie,like\n") == Ratings{{"ann", "Movie", 1}});
  CHECK(read("user,item\n", {.header = false}) == Ratings{{"user", "item", 1}});
}

TEST_CASE("a given format settles what cannot be recognised") {
  const Ratings expected = {{"ann", "a", 4}};
  const FileFormat format = {.columns = parse_columns("-,item,user,rating")};
  CHECK(read("9,a,ann,4,x,y\n", format) == expected);
  CHECK(read("nr,was,wer,wie\n9,a,ann,4\n", format) == expected);
  CHECK(read("ann a 4\n", {.separator = " "}) == expected);
  CHECK(read("0,1,2\nann,a,4\n", {.columns = parse_columns("user,item,rating"), .header = true}) ==
        expected);
  for (const char* columns : {"user", "user,item,item", "user,item,colour", ""}) {
    CHECK_THROWS_AS(parse_columns(columns), Error);
  }
}

TEST_CASE("words take their values from the scale") {
  CHECK(read("ann,a,good\nann,b,poor\n", {}, Scale::ordinal({"poor", "fair", "good"})) ==
        Ratings{{"ann", "a", 3}, {"ann", "b", 1}});
  CHECK(read("ann,a,like\nann,b,dislike\n") == Ratings{{"ann", "a", 1}, {"ann", "b", 0}});
}

TEST_CASE("a bad row is refused with its place and its text") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a,b,1\r\n\r\na,c,x\r\n", R"(in.csv, line 3: column 3 (rating): "x" is not a number)"},
      {"a,\"b\nb\",1\na,c,\n", "line 3: column 3 (rating): the rating is empty"},
      {"a,b,nan\n", R"("nan" is not a number)"},
      {"a,b,1e999\n", R"("1e999" is not a number)"},
      {"a,b,1\na,c,\x1b[2J\n", R"("\x1b[2J" is not a number)"},
      {"a,b,1\n,c,1\n", "line 2: column 1 (user): the id is empty"},
      {"a,b,1,01/02/2024\n", R"(column 4 (time): "01/02/2024" is not a time)"},
      {"a,b,1\na,c\n", R"(line 2: expected 3 columns but found 2 in "a,c")"},
      {"a,b,1\na,\"c,1\nb,d,1\n", "line 2: column 2 opens a quote that is never closed"},
      {"a,\"b\"c,1\n", "line 1: column 2 has a stray quote"},
      {"a:b:1\n", "separator set to :"},
      {"a,b,1,2,3\n", "5 columns and no header"},
      {"wer,was,wie\na,b,1\n", "columns set to user,item,rating"},
      {"Item;Ratings\na;1\n", "no user column"},
      {"user,movie,product,rating\n", "more than one item column"},
      {"user,item,one,two\na,b,1,2\n", "cannot tell whether \"one\" is the rating"},
      {"a,b,1\n" + std::string(3 * max_row_bytes, 'x'), "line 2: the row is longer than"},
      {"a,\"b" + std::string(2 * max_row_bytes, '\n'), "line 1: a quote is not closed within"},
  };
  for (const auto& [text, message] : cases) {
    CHECK_THROWS_WITH_AS(read(text), Contains(message.c_str()), Error);
  }
  CHECK_THROWS_WITH(read("a,b\n", {}, Scale::interval(1, 5)), Contains("no rating column"));
  CHECK_THROWS_WITH(read_pairs("absent.csv"), Contains("cannot read absent.csv"));
}

TEST_CASE("rows survive the seams between reads and between gzip members") {
  std::string text;
  Ratings expected;
  for (int row = 0; row < 40'000; ++row) {
    expected.push_back({fmt::format("u{}", row), fmt::format("i\n{}", row * 7919), 3, row});
    text += fmt::format("u{},\"i\n{}\",3,{}\r\n", row, row * 7919, row);
  }
  CHECK(read(text) == expected);
  CHECK(read(gzip(text.substr(0, 1001)) + gzip(text.substr(1001))) == expected);

  std::string packed = gzip(text);
  CHECK_THROWS_WITH(read(packed.substr(0, packed.size() - 4)), Contains("truncated"));
  packed[packed.size() - 6] ^= 1;
  CHECK_THROWS_WITH(read(packed), Contains("damaged"));
}

TEST_CASE("zeros after gzip data are padding, and anything else is damage") {
  for (const std::size_t zeros : {1U, 512U, 300'000U}) {
    const std::string padded = gzip("a,x,1\n") + std::string(zeros, '\0');
    CHECK(read(padded) == Ratings{{"a", "x", 1}});
    CHECK(read(padded + gzip("b,x,2\n")).size() == 2);
    CHECK_THROWS_WITH(read(padded + "b,x,2\n"), Contains("damaged"));
  }
}

TEST_CASE("the last letter is kept by encodings that wait for an accent") {
  CHECK(read("ann,Hanoi", {.encoding = "cp1258"}) == Ratings{{"ann", "Hanoi", 1}});
  CHECK(read("ann,\xE0\xE1", {.encoding = "cp1255"}) == Ratings{{"ann", "אב", 1}});
}

TEST_CASE("a row on a pipe is delivered before the next is written") {
  std::array<int, 2> ends = {};
  REQUIRE(pipe(ends.data()) == 0);
  const std::array<std::string_view, 3> rows = {"a,x,1\n", "b,\"y\",2\r", "\nc,z,3\n"};
  std::size_t sent = 0;
  std::string users;
  const auto send_next = [&] {
    if (sent == rows.size()) {
      close(ends[1]);
      return;
    }
    const std::string_view row = rows.at(sent++);
    REQUIRE(write(ends[1], row.data(), row.size()) > 0);
  };
  send_next();
  read_ratings(fmt::format("/dev/fd/{}", ends[0]), [&](const Row& row) {
    users += row.user;
    send_next();
  });
  close(ends[0]);
  CHECK(users == "abc");
}

TEST_CASE("pairs keep their order and ignore other columns") {
  const TempFolder folder;
  const auto pairs = read_pairs(write_text(folder / "in", "item,user,rating\nb,2,?\na,1,\n"));
  REQUIRE(pairs.size() == 2);
  CHECK(pairs[0].user + pairs[0].item + pairs[1].user + pairs[1].item == "2b1a");
  CHECK_THROWS_WITH(read_pairs(write_text(folder / "in", "a,b\na,Am\xE9lie\n")),
                    Contains(R"(line 2: the item id is not UTF-8, in "a,Am\xe9lie")"));
}

}  // namespace
}  // namespace cairn::test
