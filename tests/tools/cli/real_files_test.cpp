// Layouts that real rating files have. Each is read rightly, or refused with advice that works.

#include "tests/tools/cli/shell.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace cairn::test {
namespace {

using doctest::Contains;

/// In inputs and results, " / " is a line end.
std::string lines(std::string text) {
  boost::replace_all(text, " / ", "\n");
  return text + "\n";
}

/// The commands that an error message suggests.
std::vector<std::string> advice_in(const std::string& message) {
  std::vector<std::string> commands;
  for (auto at = message.find(": cairn "); at != std::string::npos;
       at = message.find(": cairn ", at)) {
    at += 2;
    commands.push_back(
        message.substr(at, std::min(message.find("; ", at), message.find('\n', at)) - at));
  }
  return commands;
}

struct Files : Shell {
  [[nodiscard]] std::string stored() const { return ok("cairn export s | tail -n +2 && rm -r s"); }

  void loads(const std::string& input, const std::string& ratings,
             const std::string& flags = "") const {
    INFO(input);
    write("in", lines(input));
    ok("cairn import s in " + flags);
    CHECK(stored() == lines(ratings));
  }

  /// Every suggested command must succeed, and give the result at its place unless that is "".
  void advises(const std::string& input, const std::string& cause,
               const std::vector<std::string>& results, const std::string& flags = "") const {
    write("in", lines(input));
    const Outcome outcome = run("cairn import s in " + flags);
    INFO(input, "\n", outcome.err);
    REQUIRE(outcome.status == 1);
    CHECK_FALSE(exists("s"));
    CHECK(outcome.err.c_str() == Contains(cause.c_str()));
    const auto commands = advice_in(outcome.err);
    REQUIRE(commands.size() == results.size());
    for (std::size_t at = 0; at < commands.size(); ++at) {
      ok(commands[at]);
      const std::string ratings = stored();
      if (!results[at].empty()) CHECK(ratings == lines(results[at]));
    }
  }

  [[nodiscard]] JsonRow described(const std::string& input, const std::string& flags = "") const {
    write("in", lines(input));
    ok("rm -rf c && cairn init c --scale unary && cairn catalog c in " + flags);
    const auto entries = json("cairn catalog c");
    REQUIRE(entries.size() == static_cast<std::size_t>(std::ranges::count(lines(input), '\n')) - 1);
    return entries.front();
  }
};

TEST_CASE_FIXTURE(Files, "a header is never stored as a rating") {
  const std::string lists = "gym,Abba,1, / road,Abba,1, / road,Blur,1,";
  advises("playlist_name,artist_name / road,Abba / road,Blur / gym,Abba", "no item column",
          {lists});
  advises("playlist,artist / road,Abba / road,Blur / gym,Abba", "is a header", {lists, ""});
  const std::string numbered = "7,10,4, / 7,11,5, / 8,10,3,";
  advises("0,1,2 / 7,10,4 / 7,11,5 / 8,10,3", "is a header", {numbered, "0,1,2, / " + numbered});
  loads(",0,1,2 / 0,7,10,4 / 1,7,11,5 / 2,8,10,3", numbered);
  advises("0,7,10,4 / 1,7,11,5 / 2,8,10,3", "counts the rows", {numbered, ""}, "--scale 0:20");
  advises("Kunde,Artikel,Note / 7,10,4 / 7,11,5 / 8,10,3", "no item column", {numbered});

  write("in", lines("playlist_name,artist_name / road,Abba / gym,Blur"));
  const auto commands = advice_in(run("cairn init c --scale unary; cairn catalog c in").err);
  ok(commands.at(0));
  CHECK(column("cairn catalog c", "item") == "gym road");
}

TEST_CASE_FIXTURE(Files, "an unknown column is never taken for the rating") {
  loads("user_id,item_id,session_id / ann,A,1 / bob,A,2", "ann,A,1, / bob,A,1,");
  advises("user_id,item_id,price / ann,A,3 / bob,A,2", "\"price\" is the rating",
          {"ann,A,1, / bob,A,1,", "ann,A,3, / bob,A,2,"});
  loads("user_id,item_id,price / ann,A,3", "ann,A,1,", "--scale unary");
  advises("user,item,view / a,x,good / b,x,poor / c,x,good / d,x,good", "ordinal scale", {""});
  advises("user,products / a,1 / b,1|2 / c,1|3", "lists such as", {""});
  advises("user,item,rating,score / ann,A,3,5", "more than one rating", {"ann,A,3,", "ann,A,5,"});
}

TEST_CASE_FIXTURE(Files, "quantities are counts, and repeated ones need a rule") {
  advises("user_id,item_id,quantity / ann,A,1 / ann,A,3 / ann,A,1", "--add",
          {"ann,A,5,", "ann,A,1,"});
  write("in", lines("user_id,item_id,quantity / ann,A,1 / ann,B,3"));
  CHECK(column("cairn import s in", "scale") == "counts");

  // The repeat lies beyond the sample.
  std::string far = "user,item,plays\n";
  for (int row = 0; row <= 2000; ++row) far += fmt::format("ann,{},2\n", row % 2000);
  write("far", far);
  ok(advice_in(run("cairn import s far").err).at(0));
  CHECK(column("cairn export s --item 0", "rating") == "4");
  ok("rm -r s");
  loads("CustomerID,ProductID,Quantity / 502,C,4 / 502,C,-4 / 502,D,2", "502,D,2,", "--add");
  ok("cairn init s --scale counts && cairn ingest s in --add");
  CHECK(stored() == "502,D,2,\n");
}

TEST_CASE_FIXTURE(Files, "ids that an exporting program has damaged are caught") {
  advises("user_id,item_id / NA,A / NA,B / 12,A / NULL,C / nan,E", "the id is missing",
          {"12,A,1,", "12,A,1, / 'NA,A,1, / 'NA,B,1, / 'NULL,C,1, / 'nan,E,1,"});
  loads("user,item / NA,A / 12,A / 13,A", "12,A,1, / 13,A,1,", "--skip-bad");
  loads("user,item,rating / 7.0,1,5 / 8.0,2,4", "7,1,5, / 8,2,4,");
  loads("user,item,rating / ann,1.0,5 / ann,1.5,4", "ann,'1.0,5, / ann,1.5,4,");
  advises("User-ID,ISBN,Book-Rating / 1,9.78E+12,8 / 2,9.78E+12,5 / 2,034545104X,7",
          "a spreadsheet has rounded", {""});
}

TEST_CASE_FIXTURE(Files, "times in every usual unit and spelling") {
  for (const char* time :
       {"20240131103000", "202401311030", "1706697000000000", "1706697000000000000",
        "2024-01-31 10:30:00 +0000 UTC", "2024-01-31 11:30:00.5 +0100 CET"}) {
    loads(fmt::format("user,item,rating,time / ann,A,5,{} / bob,A,4,NaT", time),
          "ann,A,5,1706697000 / bob,A,4,");
  }
  loads("user,item,rating,time / ann,A,5,20240131", "ann,A,5,1706659200");
  loads("ann,A,5,01/02/2024 / ann,B,5,31/01/2024", "ann,A,5,1706745600 / ann,B,5,1706659200");
  advises("user,item,rating,InvoiceDate / ann,A,5,45322", "is not a time", {"ann,A,5,"});
  advises("ann,A,5,45322.43", "is not a time", {"ann,A,5,"});
  advises("ann,A,5,01/02/2024", "its order", {"ann,A,5,1706745600", "ann,A,5,1704153600"});

  loads("ann,A,5,1700000000900 / ann,A,1,1700000000100", "ann,A,5,1700000000");
  ok("cairn init s --scale 1:5 && cairn ingest s in");
  CHECK(stored() == "ann,A,5,1700000000\n");
}

TEST_CASE_FIXTURE(Files, "the one column that is left is the item, or the user") {
  for (const char* header :
       {"user_id,anime_id,rating", "userID,artistID,weight", "user_id,business_id,stars",
        "CustomerID,StockCode,Rating", "Customer Id,Stock Code,Your Rating", "user,anime,score",
        "critic,movie,rating", "user_id:token,item_id:token,rating:float"}) {
    loads(fmt::format("{} / 1,20,4 / 2,20,5", header), "1,20,4, / 2,20,5,");
  }
  loads("SessionId,ItemId,Time / 1,20,1700000000.5", "1,20,1,1700000000");
  loads("user_id:token\titem_id:token\trating:float\ttimestamp:float / 1\t2\t3\t9", "1,2,3,9");
  loads(
      "InvoiceNo,StockCode,Description,Quantity,InvoiceDate,UnitPrice,CustomerID,Country / "
      "1,A,Mug,2,2024-01-31,1.5,7,UK / 2,A,Mug,3,2024-01-31,1.5,8,UK",
      "7,A,2,1706659200 / 8,A,3,1706659200");
  loads("review_id,user_id,business_id,stars,useful / r1,1,20,4,0 / r2,2,20,5,3",
        "1,20,4, / 2,20,5,");
  advises("user_id,shop_id,dish_id,rating / 1,5,20,4 / 2,5,20,5", "no item column", {""});
}

TEST_CASE_FIXTURE(Files, "events, lists and one person's export are read with the advised flag") {
  const std::string counted = "1,10,2,1700000001";
  advises("USER_ID,ITEM_ID,TIMESTAMP,EVENT_TYPE / 1,10,1700000000,click / 1,10,1700000001,buy",
          "holds events", {counted, counted});
  advises("1,10,click,1700000000 / 1,10,buy,1700000001", "not a number", {counted, counted});
  advises("0 11 12 13 / 1 11 14", "--item-lists",
          {"0,11,1, / 0,12,1, / 0,13,1, / 1,11,1, / 1,14,1,", ""});
  advises("0 11 12 13 15 16 / 1 11 14 / 2 11", "--item-lists", {"", ""}, "--skip-bad");
  advises("Title,Year,Rating / Up,2009,4 / Heat,1995,5", "no item column",
          {"", "me,Heat,5, / me,Up,4,"});
  advises("movieId,title,rating / 1,Up,4", "no user column", {"", "me,1,4,"});
  loads("movie,rating / Up,4", "ann,Up,4,", "--user ann");

  write("monday", lines("whole milk,eggs / rye bread / eggs,tea,jam"));
  write("tuesday", lines("tea,jam"));
  ok("cairn import s monday --baskets && cairn import s tuesday monday --baskets");
  CHECK(column("cairn stats s", "users") == "4");
  CHECK(column("cairn stats s", "items") == "5");
}

TEST_CASE_FIXTURE(Files, "skipping bad rows cannot drop most of a file") {
  write("in", lines("a,x,1 / a,y,no / a,z,no"));
  refuses("cairn import s in --skip-bad", 1, "2 of 3 rows are bad");
  ok("cairn init s --scale 1:5");
  refuses("cairn ingest s in --skip-bad", 1, "2 of 3 rows are bad");
  CHECK(stored().empty());
  advises("a,x,1 / a,y,no / a,z,no", "not a number", {});
  advises("a,x,1 / a,y,NA / a,z,2", "not a number", {"a,x,1, / a,z,2,", "a,x,1, / a,z,2,"});
}

TEST_CASE_FIXTURE(Files, "catalogues as people have them") {
  CHECK(described("id\tname / 2\t\"Odd\" Bob Smith").at("title") == "\"Odd\" Bob Smith");
  const JsonRow book =
      described("book_id,goodreads_book_id,work_id,isbn,original_title,title / 1,27,9,43,Old,New");
  CHECK(book.at("item") + book.at("title") == "1New");
  const std::string genres = "anime_id,name,genre / 1,Up,\"Action, Comedy\"";
  CHECK(described(genres).at("tags") == R"(["Action","Comedy"])");
  CHECK(described(genres, "--tag-separator '|'").at("tags") == R"(["Action, Comedy"])");
  CHECK(described("id,title,tags / 1,Up,\"['a', 'b c']\"").at("tags") == R"(["a","b c"])");
  ok("cairn init d --scale unary && cairn catalog d in --dry-run");
  CHECK(json("cairn catalog d").empty());
}

TEST_CASE_FIXTURE(Files, "the summary shows what was understood, and a dry run writes nothing") {
  write("in", lines("A,u1,5,1700000000 / A,u2,4,1706659200 / A,u3,4,1700000001"));
  const Outcome outcome = run("cairn import s in --dry-run");
  CHECK_FALSE(exists("s"));
  for (const char* words :
       {"user from column 1", "1 user and 3 items", "2023-11-14 to 2024-01-31", "1:5"}) {
    CHECK(outcome.err.c_str() == Contains(words));
  }
  CHECK(outcome.err.c_str() == Contains("--columns item,user,rating,time"));
  const JsonRow swapped = json("cairn import s in --columns item,user,rating,time").at(0);
  CHECK(swapped.at("users") + swapped.at("items") + " " + swapped.at("last_time") ==
        "31 1706659200");
  ok("cairn import s in --dry-run && cairn ingest s in --dry-run");
  CHECK(column("cairn stats s", "ratings") == "3");
}

TEST_CASE_FIXTURE(Files, "evaluate takes the log that import took") {
  for (const std::string header : {"", "user,item,time / "}) {
    write("train", lines(header + "a,x,1700000000 / a,y,1700000001 / b,x,1700000002"));
    write("test", lines(header + "b,y,1700000003 / b,y,1700000004"));
    ok("rm -rf s && cairn import s train --add");
    for (const std::string flag : {"", " --add"}) {
      const Outcome outcome = run("cairn evaluate s --test test" + flag);
      CHECK(outcome.status == 0);
      CHECK(outcome.err.c_str() == Contains("time from"));
    }
  }
}

}  // namespace
}  // namespace cairn::test
