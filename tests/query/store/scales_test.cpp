#include <cairn/files.hpp>

#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"
#include "tests/support/text_files.hpp"

#include <doctest/doctest.h>

#include <array>
#include <fstream>
#include <sstream>

namespace cairn::test {
namespace {

using Ratings = std::vector<Rating>;

struct Loaded : TempStore {
  using TempStore::TempStore;

  ImportSummary import(std::string_view text, const FileFormat& format = {}) {
    return import_files(store, std::array{write_text(inputs / "in", text)}, format);
  }
  IngestSummary feed(std::string_view text, const FileFormat& format) {
    return ingest(store, write_text(inputs / "in", text), {.source = "log", .format = format});
  }
  /// Without the header.
  [[nodiscard]] std::string exported() const {
    std::ostringstream out;
    export_csv(store, out);
    return out.str().substr(out.str().find('\n') + 1);
  }
  /// What arithmetic takes bob's rating of `item` to be. He is ann's only peer.
  [[nodiscard]] double used(std::string_view item) const {
    const Rule rule{
        .preset = Preset::textbook, .similarity = Similarity::cosine, .center = Center::none};
    return store.predict("ann", item, rule).value;
  }

  TempFolder inputs;
};

struct Counts : Loaded {
  Counts() : Loaded(Scale::counts()) {}

  FileFormat plain{.add = true};
  FileFormat weighted{.weights = {{"view", 1}, {"buy", 5}, {"search", 0}}};
};

TEST_CASE("a continuous value is kept as given and rounded for arithmetic") {
  Loaded jokes(Scale::continuous(-10, 10, 0.5));
  jokes.import("ann,a,1\nbob,a,1\nbob,x,3.4\nbob,y,-3.25\n");
  CHECK(jokes.exported() == "ann,a,1,\nbob,a,1,\nbob,x,3.4,\nbob,y,-3.25,\n");
  CHECK(jokes.used("x") == doctest::Approx(3.5));
  CHECK(jokes.used("y") == doctest::Approx(-3));
  check_error(invalid, "off the scale", [&] { jokes->rate("bob", "x", 10.1); });
}

TEST_CASE("ordinal labels count from 1 and come back as labels") {
  Loaded survey(Scale::parse("ordinal:poor,fair,good"));
  survey.import("ann,a,poor\nbob,a,Poor\nbob,x,good\n");
  CHECK(survey.exported() == "ann,a,poor,\nbob,a,poor,\nbob,x,good,\n");
  CHECK(survey.used("x") == doctest::Approx(3));
  check_error(invalid, "not a label", [&] { survey.import("ann,a,poor\nann,b,great\n"); });
}

TEST_CASE("labels that look like formulas are exported as text, and read back") {
  const Scale scale = Scale::ordinal({"--", "=1+1", "'=1+1", "++"});
  const std::vector<Rating> ratings{{"u", "a", 1}, {"u", "b", 2}, {"u", "c", 3}, {"u", "d", 4}};
  std::ostringstream out;
  export_csv(ratings, scale, out);
  CHECK(out.str() == "user,item,rating,timestamp\nu,a,'--,\nu,b,'=1+1,\nu,c,''=1+1,\nu,d,'++,\n");

  TempStore store(scale);
  const TempFolder folder;
  std::ofstream(folder / "labels.csv") << out.str();
  import_files(store.store, std::vector{folder / "labels.csv"});
  CHECK(all_ratings(store.store) == ratings);
}

TEST_CASE("every spelling of a binary value counts as 1 or 0") {
  Loaded thumbs(Scale::binary());
  thumbs.import("ann,a,like\nbob,a,+1\nbob,t,TRUE\nbob,x,dislike\nbob,y,-1\nbob,z,false\n");
  CHECK(thumbs.used("t") == doctest::Approx(1));
  for (const char* item : {"x", "y", "z"}) CHECK(thumbs.used(item) == doctest::Approx(0));
  CHECK(thumbs->stats().histogram.front().ratings == 3);
}

TEST_CASE_FIXTURE(Counts, "a count is kept whole, and its level is logarithmic") {
  import("ann,a,1\nbob,a,1\nbob,x,7\nbob,y,1000000\n");
  CHECK(used("x") == doctest::Approx(3));
  CHECK(used("y") == doctest::Approx(15));
  store.add("bob", "x");
  CHECK(used("x") == doctest::Approx(4));
  CHECK(store.ratings_of("x").at(0).value == 8);
}

TEST_CASE_FIXTURE(Counts, "batches and bulk loads add alike, keeping the latest time") {
  store.write(Batch().add("a", "x", 2, 50).add("a", "x", 3, 40).add_row({"a", "y"}));
  Bulk bulk = Bulk::of_events();
  bulk.add("a", "x", 10, 30);
  bulk.add("b", "x", 1, 9);
  bulk.add("b", "x");
  bulk.add("a", "y", 1, 70);
  CHECK(store.load(std::move(bulk)).added == 1);
  store.write(Batch().add_row({"b", "x"}));
  CHECK(all_ratings(store) == Ratings{{"a", "x", 15, 50}, {"a", "y", 2, 70}, {"b", "x", 3, 9}});
  CHECK(store.verify().faults.empty());
}

TEST_CASE_FIXTURE(Counts, "an amount or a total that is no count changes nothing") {
  store.write(Batch().add_row({"a", "x", 0x1p53}));
  for (const double amount : {0.0, -0.5, 1.5, 1.0, 0x1p53}) {
    check_error(invalid, "off the scale",
                [&] { store.write(Batch().add("b", "x").add("a", "x", amount)); });
  }
  check_error(invalid, "off the scale", [&] { import("b,x,1\na,x,64\n", plain); });
  CHECK(all_ratings(store) == Ratings{{"a", "x", 0x1p53}});
}

TEST_CASE("only counts add up") {
  Loaded stars(Scale::interval(1, 5));
  const std::string reason = "only the scale counts";
  check_error(invalid, reason, [&] { stars->add("a", "x"); });
  check_error(invalid, reason, [&] { stars.import("a,x,1\n", {.add = true}); });
  check_error(invalid, reason, [&] { stars.feed("a,x,1\n", {.add = true}); });
  Bulk bulk = Bulk::of_events();
  bulk.add("a", "x");
  check_error(invalid, reason, [&] { stars->load(std::move(bulk)); });
  CHECK(stars->stats().ratings == 0);
}

TEST_CASE_FIXTURE(Counts, "a log's columns are recognised") {
  // Some of these differ only in their headers.
  plain.count_again = weighted.count_again = true;
  for (const char* log :
       {"a,x\na,x\n", "a,x,2\na,y,0\n", "user,track,plays\na,x,2\n",
        "user,item,event\na,x,view\na,x,buy\n", "a,x,1700000000\na,x,1700000001\n"}) {
    INFO(log);
    import(log, plain);
    CHECK(all_ratings(store).at(0).value == 2);
    CHECK(store.stats().ratings == 1);
    store.unrate("a", "x");
  }
  for (const char* log :
       {"a,x,view,9\na,,search,9\na,x,buy,9\n", "user,item,what\na,x,view\na,x,buy\n",
        "user,item,action,quantity\na,x,view,6\n",
        "timestamp,visitorid,event,itemid,transactionid\n1,a,view,x,\n2,a,buy,x,77\n"}) {
    INFO(log);
    import(log, weighted);
    CHECK(all_ratings(store).at(0).value == 6);
    CHECK(store.stats().ratings == 1);
    store.unrate("a", "x");
  }
}

TEST_CASE_FIXTURE(Counts, "a log that would need a guess is refused") {
  check_error(invalid, "\"session\" is an amount",
              [&] { import("user,item,session\na,x,7\n", plain); });
  check_error(invalid, "line 2", [&] { import("a,x,view\na,x,cart\n", weighted); });
  check_error(invalid, "\"cart\" has no weight", [&] { import("a,x,cart\n", weighted); });
  check_error(invalid, "needs an event column", [&] { import("a,x\n", weighted); });
  plain.columns = parse_columns("user,item,event");
  check_error(invalid, "needs weights", [&] { import("a,x,view\n", plain); });
  CHECK(store.stats().ratings == 0);
}

TEST_CASE_FIXTURE(Counts, "a log cut at any byte is counted exactly once") {
  const std::string log = "event,user,item\r\nbuy,a,x\r\nsearch,a,\r\nview,a,xy\r\nview,a,x\r\n";
  for (std::size_t size = 0; size <= log.size(); ++size) feed(log.substr(0, size), weighted);
  const IngestSummary rerun = feed(log + "buy,a,x", weighted);
  CHECK(rerun.resumed == 4);
  CHECK(rerun.file.held_back);
  CHECK(exported() == "a,x,6,\na,xy,1,\n");
}

TEST_CASE_FIXTURE(Counts, "skipped rows are durable too") {
  CHECK(feed("a,x,search\n", weighted).durable == 1);
  CHECK(feed("a,x,search\na,x,buy\n", weighted).resumed == 1);
  CHECK(exported() == "a,x,5,\n");
}

}  // namespace
}  // namespace cairn::test
