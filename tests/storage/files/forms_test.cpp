// Files as spreadsheets, pandas, R and loggers save them.

#include "tests/storage/files/reading.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cairn::test {
namespace {

using namespace std::string_literals;

TEST_CASE("layouts that people save give the same ratings") {
  const Ratings expected = {{"ann", "007", 4.5}, {"李", "x", 2}};
  for (const std::string_view text : {
           "ann 007 4.5\n李 x 2\n",
           "  user  item  rating\n  ann   007   4.5 \n  李    x     2\n",
           "sep=;\r\nann;007;4,5\r\n李;x;2,0\r\n",
           "\xEF\xBB\xBF\"sep=,\"\nuser,item,rating\nann,007,4.5\n李,x,2\n",
           "User movie ratings\n\nuser;item;rating\nann;007;4,5\n李;x;2\n",
           "Ratings, 2024;;\nby Ann;;\n;;\nuser;item;rating\nann;007;4.5\n李;x;2\n",
           "Our film ratings so far\nuser item rating\nann 007 4,5\n李 x 2\n",
           "# made by a, b, c\nuser\titem\trating\nann\t007\t4,5\n李\tx\t2\n",
           "user,item,rating,\nann,007,4.5,\n李,x,2,\n",
           "user,item,rating\nann,007,4.5\n李,x,2,,\n",
           "user,item,stars,,\nann,007,4.5\n李,x,2,\n",
           "ann,007,4.5,,,\n李,x,2,,,\n",
           ("\"\",\"user\",\"item\",\"Your rating\"\n"
            "\"1\",\"ann\",\"007\",4.5\n\"2\",\"李\",\"x\",2\n"),
           "Unnamed: 0,USER ID,Item.Id,weight\n0,ann,007,4.5\n1,李,x,2\n",
           "\"user\" \"item\" \"rating\"\n\"7\" \"ann\"  \"007\" 4.5\n\"9\" \"李\" \"x\" 2\n",
           "user\titem\trating\n1\tann\t007\t4.5\n2\t李\tx\t2\n",
           "rating_id,user,item,rating,time\n8,ann,007,4.5,NA\n9,李,x,2,\n",
       }) {
    CAPTURE(text);
    CHECK(read(text) == expected);
  }
  CHECK(read(R"({"user":"ann","item":"007","rating":4.5,"x":{"user":[1]}})"
             "\r\n\n"
             R"({"rating":"2","note":null,"item":"x","user":"\u674e"})") == expected);
  CHECK(read("ann a\nbob b\n") == Ratings{{"ann", "a", 1}, {"bob", "b", 1}});
  CHECK(read("\"a\n\";b;2\n") == Ratings{{"a\n", "b", 2}});
  CHECK(read("12\" single;b;2\n") == Ratings{{"12\" single", "b", 2}});
  CHECK(read("\"sep=;\";b;2\n") == Ratings{{"sep=;", "b", 2}});
  CHECK(read("id,user,item\n7,ann,a\n") == Ratings{{"ann", "a", 1}});
  CHECK(read_all("Films\n\n2024\nuser,item\nann,a\n").summary.title_rows == 2);
  CHECK(read("user,item,rating\n9,ann,a,4\n", {.columns = parse_columns("-,user,item,rating")}) ==
        Ratings{{"ann", "a", 4}});
}

TEST_CASE("JSON ids keep their spelling, and a time may first come late") {
  CHECK(read(R"({"user":12345678901234567890123,"item":"'=a","score":true})"
             "\n"
             R"({"user":1.50,"item":7,"score":0,"timestamp":9})") ==
        Ratings{{"12345678901234567890123", "'=a", 1}, {"1.50", "7", 0, 9}});
  CHECK(read("{7},[a],1\n") == Ratings{{"{7}", "[a]", 1}});
}

TEST_CASE("dates and times in their usual spellings") {
  constexpr Time midnight = 1'706'659'200;
  const auto time_of = [](std::string_view text) {
    return read(fmt::format("user;item;date\na;b;{}\n", text)).at(0).time;
  };
  for (const char* text : {"2024-01-31", "2024/01/31", "20240131", "31/01/2024", "1/31/2024",
                           "31.01.2024", "31-Jan-2024", "1706659200", "1706659200000"}) {
    CAPTURE(text);
    CHECK(time_of(text) == midnight);
  }
  for (const char* text : {"2024-01-31T13:30:00Z", "2024-01-31T13:30:00.999",
                           "2024-01-31 15:30:00+02:00", "2024-01-31T08:30-0500", "2024-01-31 13:30",
                           "2024-01-31 13:30:00 UTC", "20240131T133000Z", "1/31/2024 1:30 PM"}) {
    CAPTURE(text);
    CHECK(time_of(text) == midnight + 48'600);
  }
  for (const char* text : {"2024-02-30", "45322", "31/01/24", "infinite-future", "2024"}) {
    CHECK_THROWS_WITH(time_of(text), doctest::Contains("is not a time"));
  }
  const std::string doubtful = "a,b,1,01/02/2024\n";
  CHECK(read(doubtful, {.date_order = DateOrder::day_first})[0].time == midnight + 86'400);
  CHECK(read(doubtful, {.date_order = DateOrder::month_first})[0].time == 1'704'153'600);
  CHECK(read("a,a,1,31/01/2024\n" + doubtful)[1].time == midnight + 86'400);
  check_refusals({{"a,a,1,31/01/2024\na,b,1,01/31/2024\n", "line 2: column 4 (time)"}});
}

TEST_CASE("a comma that could group thousands needs the flag, or an earlier decimal comma") {
  CHECK(read("a;b;1,234\n", {.decimal_comma = true})[0].value == 1.234);
  CHECK(read("a,b,\"4,5\"\n", {.decimal_comma = true})[0].value == 4.5);
  CHECK(read("a;a;0,5\na;b;1,234\n")[1].value == 1.234);
  check_refusals({{"a;a;0,5\na;b;1.234\n", "may group thousands"}});
}

TEST_CASE("what reads two ways, or is no table, is refused even when bad rows are skipped") {
  std::string unrated;
  for (int row = 0; row < 2000; ++row) unrated += "{\"user\":1,\"item\":2}\n";
  for (const bool skip_bad : {false, true}) {
    check_refusals(
        {
            {"a,b,1,01/02/2024\n", "dates set to day-first"},
            {"a;b;1,234\n", "decimal-comma set to true"},
            {"a,b,\"4,5\"\n", "decimal-comma set to true"},
            {"ann a 4,5\n", "separator set to space"},
            {"user,item,rating\n1,7,4,5\n1,8,3,5\n", "line 3: the first row has one column more"},
            {"ann,a\nuser,item\nbob,b\n", "line 2: the header must be the first row"},
            {"Spring survey\n1,2,3\n", "remove the first row if it is a title"},
            {"person,thing\n1,2\n", "header set to false"},
            {"user,Alien,Heat\nann,1,2\n", "matrix set to true"},
            {"a,\"b\nc,d\"e,1\n", "line 1: column 2 has a stray quote"},
            {"PK\x03\x04....", "in.csv, line 1: this is a spreadsheet workbook"},
            {"\xD0\xCF\x11\xE0....", "spreadsheet workbook"},
            {"\xFF\xFEu\0,\0i\0"s, "encoding set to utf-16"},
            {"u\0,\0i\0"s, "encoding set to utf-16le"},
            {R"([{"user":"a","item":"b"}])", "one object a line"},
            {unrated + "{\"user\":1,\"item\":3,\"weight\":4}\n",
             "line 2001: the key \"weight\" is not in the first objects"},
            {std::string(3 * max_row_bytes, 'x'), "line 1: the row is longer than"},
        },
        {.skip_bad = skip_bad});
  }
}

TEST_CASE("rows that would be misread are refused") {
  const std::string json = "{\"user\":1,\"item\":2,\"rating\":3}\n";
  check_refusals({
      {"user,item,rating\n7,7,4,5\n", "line 2: expected 3 columns but found 4"},
      {"user,item,\nann,a,4\n", "line 2: expected 2 columns but found 3"},
      {"a,b\na,c,4\n", "line 2: expected 2 columns but found 3"},
      {"a,b,4\na,c\nb,b,4\nc,b,4\nd,b,4\n", "skip-bad set to true"},
      {"a,b,4\nuser,item,rating,time\n", "line 2: expected 3 columns"},
      {"user,item\na,b\nuser,item\n", "line 3: the header is repeated"},
      {"a,Am\xE9lie,4\n", "encoding set to latin1"},
      {std::string(max_id_bytes + 1, 'x') + ",b,4\n", "the limit is 4096"},
      {json + R"({"user":1,"item":2})", "line 2: column 3 (rating): the rating is empty"},
      {json + R"({"user":1,"item":[2],"rating":3})", "the id is not a string or a number"},
      {json + R"({"user":1,"user":2})", "is repeated"},
      {json + R"({"user":1,)", "is not one JSON object"},
      {json + "[1,2,3]", "line 2: the line is not a JSON object"},
  });
}

TEST_CASE("a grid gives a rating for each cell that is not a gap") {
  const Ratings expected = {{"ann", "1", 5}, {"ann", "3", 0}, {"bob", "2", 2.5}};
  FileFormat format = {.matrix = true, .missing = {"99"}};
  for (const std::string_view text : {
           "user,1,2,3\nann,5,,0\nbob,-,2.5,?\n",
           ",1,2,3,\nann,5,99,0,\nbob,99.0,2.5,,\n",
           "1 2 3\nann 5 ? 0\nbob - 2.5 -\n",
           "Our table\nName;1;2;3\nann;5;;0\nbob;;2,5;\n",
       }) {
    CAPTURE(text);
    CHECK(read(text, format) == expected);
  }
  check_refusals(
      {
          {"user,a,b\nann,1,2\nann,3,4\n", "line 3: the user \"ann\" is repeated"},
          {"user,a,a\nann,1,2\n", "line 1: the item id \"a\" is repeated"},
          {"user,a,b\nann,1\n", "line 2: expected 3 columns"},
          {"user,a,b\nann,1,x\n", "line 2: column 3 (rating)"},
          {"Name,a,b\nann,1,2,\n", "one cell short or the rows end in a separator"},
          {"a,b,c\nann,1,2\nbob,1,2,3\n", "begin the header with a cell that says user"},
          {"movie,ann,bob\nUp,1,2\n", "a row for each item"},
          {"user,item,rating\n1,2,3\n", "without matrix"},
      },
      format);
  format.header = false;
  CHECK(read("ann,5,,0\nbob,,2.5,\n", format) == expected);
  CHECK(read_all("a,b,NA\na,c,2\n", {.missing = {"NA"}}).summary.skipped == 1);
}

TEST_CASE("bad rows are all counted, and only the first are described") {
  std::string text = "a,x,1\na,\"y\"z,1\na,y\n,y,1\na,\"q\",2\n";
  for (int row = 0; row < 100; ++row) text += "a,y,nan\n";
  Ratings good = {{"a", "x", 1}, {"a", "q", 2}};
  for (int row = 0; row < 200; ++row) {
    text += "b,x,3\n";
    good.push_back({"b", "x", 3});
  }
  const auto [rows, summary] = read_all(text, {.skip_bad = true});
  CHECK(rows == good);
  CHECK(summary.bad == 103);
  REQUIRE(summary.faults.size() == max_described_rows);
  CHECK(summary.faults[3].c_str() == doctest::Contains("line 6: column 3 (rating)"));
  CHECK(read("user,a,b\nann,x,2\n", {.matrix = true, .skip_bad = true}) ==
        Ratings{{"ann", "b", 2}});
}

TEST_CASE("a long file reports its progress") {
  std::string text;
  for (int row = 0; row < 200'000; ++row) text += "a,b,1\n";
  std::vector<double> shares;
  const auto note = [&](std::uint64_t /*rows*/, std::optional<double> share) {
    shares.push_back(share.value());
  };
  read(text, {.on_progress = note});
  REQUIRE(shares.size() > 2);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.front() < 0.5);
  CHECK(shares.back() == 1);
}

}  // namespace
}  // namespace cairn::test
