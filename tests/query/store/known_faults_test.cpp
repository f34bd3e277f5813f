// Faults that were reported against other recommenders, each reduced to a small input.

#include <cairn/cairn.hpp>

#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"
#include "tests/support/text_files.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cairn::test {
namespace {

using Ratings = std::vector<Rating>;

/// Three users like the items s1 to s6, and five like r1 to r6. Everyone dislikes "flop".
Ratings two_camps() {
  Ratings ratings;
  for (int user = 0; user < 8; ++user) {
    const std::string id = fmt::format("u{}", user);
    for (int item = 1; item <= 6; ++item)
      ratings.push_back({id, fmt::format("{}{}", user < 3 ? 's' : 'r', item), 5});
    ratings.push_back({id, "flop", 1});
  }
  return ratings;
}

std::uintmax_t log_bytes(const std::filesystem::path& folder) {
  std::uintmax_t bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() == ".log") bytes += file.file_size();
  }
  return bytes;
}

TEST_CASE("0196 is not the user 196") {
  TempStore store(stars, Ratings{{"196", "a", 5}, {"7", "a", 5}, {"7", "b", 5}});
  CHECK(store->recommend("196").at(0).source == Source::neighbors);
  CHECK_FALSE(store->has_user("0196"));
  CHECK(store->recommend("0196").at(0).source == Source::popular);
  CHECK(store->predict("0196", "b").source == Source::baseline);
}

TEST_CASE("a profile of zeros has a cosine of 0, and no answer is NaN or infinite") {
  TempStore store(Scale::interval(0, 1), Ratings{{"u1", "a", 0}, {"u2", "a", 1}, {"u2", "b", 0}});
  const Rule cosine{.similarity = Similarity::cosine, .negative = true};
  CHECK(store->neighbors("u1", {.rule = cosine}).at(0).similarity == 0);
  for (const Similarity similarity :
       {Similarity::agreement, Similarity::pearson, Similarity::pearson_pairwise,
        Similarity::cosine, Similarity::cosine_full, Similarity::jaccard, Similarity::msd}) {
    const Rule rule{.similarity = similarity};
    CHECK(std::isfinite(store->predict("u1", "b", rule).value));
    CHECK(std::isfinite(store->recommend("u1", {.rule = rule}).at(0).score));
    for (const Neighbor& peer : store->neighbors("u1", {.rule = rule}))
      CHECK(std::isfinite(peer.similarity));
  }
}

TEST_CASE("0 is a rating, and results are in the user's scale") {
  for (const double low : {0, -10}) {
    TempStore store(Scale::interval(low, 10),
                    table({"a", "b", "c"}, {{"u", {0, 10, gap}}, {"v", {0, 10, low}}}));
    CHECK(store->stats().ratings == 5);
    CHECK(store->neighbors("u").at(0).common == 2);
    CHECK(ids(store->recommend("u")) == "c");
    const Rule plain{.preset = Preset::textbook, .center = Center::none};
    CHECK(store->predict("u", "c", plain).value == doctest::Approx(low));
  }
}

TEST_CASE("with one item in common, the same rating is nearer than the opposite one") {
  TempStore store(stars, Ratings{{"u1", "a", 1}, {"u2", "a", 5}, {"u3", "a", 1}});
  const auto peers = store->neighbors("u1");
  CHECK(peers.at(0).id == "u3");
  CHECK(peers.at(0).similarity > (peers.size() > 1 ? peers[1].similarity : 0));
}

TEST_CASE("an older rating that arrives later loses") {
  TempStore store(stars);
  store->rate("u", "a", 5, 2);
  store->rate("u", "a", 1, 1);
  CHECK(all_ratings(store.store) == Ratings{{"u", "a", 5, 2}});
}

TEST_CASE("ratings that are all 5, or absent, give useful lists") {
  for (const std::string value : {",5", ""}) {
    const TempFolder folder;
    const std::vector files{write_text(
        folder / "r.csv", fmt::format("u,a{0}\nv,a{0}\nv,z{0}\nw,b{0}\nx,b{0}\n", value))};
    import_files(folder / "s", files, {.scale = value.empty() ? Scale::unary() : stars});
    const Pick best = Store::open(folder / "s").recommend("u").at(0);
    CHECK(best.item == "z");
    CHECK(best.source == Source::neighbors);
    CHECK(best.score > 0);
  }
}

TEST_CASE("a header is read as one, and an empty field is named by line, column and text") {
  const TempFolder folder;
  std::string text = "userId,movieId,rating\n";
  for (int line = 2; line < 9; ++line) text += fmt::format("u{},a,4\n", line);
  Bulk bulk;
  CHECK(read_ratings(write_text(folder / "r.csv", text), bulk).rows == 7);
  check_error(ErrorKind::invalid_input, R"(line 9: column 2 (item): the id is empty (""))",
              [&] { read_ratings(write_text(folder / "r.csv", text + "u9,,4\n"), bulk); });
}

TEST_CASE("150,000 users with two ratings each take megabytes") {
  TempStore store(stars);
  Bulk bulk;
  for (int user = 0; user < 150'000; ++user) {
    bulk.add(std::to_string(user), std::to_string(user % 500), 5);
    bulk.add(std::to_string(user), std::to_string(500 + (user % 499)), 4);
  }
  store->load(std::move(bulk));
  CHECK(store->recommend("7").at(0).source == Source::neighbors);
  const Stats stats = store->stats();
  CHECK(stats.users == 150'000);
  CHECK(stats.disk_bytes + stats.cache_bytes < 50'000'000);
}

TEST_CASE("a new user gets personal results at once, and counts for others") {
  TempStore store(stars, two_camps());
  for (const char* item : {"s1", "s2", "s3", "s4", "fresh"}) store->rate("new", item, 5);
  CHECK(ids(store->recommend("new", {.count = 2})) == "s5 s6");
  const Pick best = store->recommend("u0").at(0);
  CHECK(best.item == "fresh");
  CHECK(best.source == Source::neighbors);
}

TEST_CASE("one lone 5 does not beat fifty ratings near 4.6") {
  Ratings ratings{{"me", "seen", 5}, {"0", "lone", 5}};
  for (int user = 0; user < 50; ++user) {
    ratings.push_back({std::to_string(user), "seen", 5});
    ratings.push_back({std::to_string(user), "proven", user % 5 < 3 ? 5.0 : 4.0});
  }
  TempStore store(stars, ratings);
  CHECK(ids(store->recommend("me")) == "proven lone");
  CHECK(ids(store->recommend("stranger", {.exclude = {"seen"}})) == "proven lone");
}

TEST_CASE("a stored rating is not among the peers of its own estimate") {
  TempStore store(stars, table({"a", "b", "c"}, {{"u", {5, 1, 5}}, {"v", {5, 1, 3}}}));
  const Estimate estimate =
      store->predict("u", "c", {.preset = Preset::textbook, .k = 1, .center = Center::none});
  CHECK(estimate.neighbors == 1);
  CHECK(estimate.value == doctest::Approx(3));
}

TEST_CASE("an item with no co-raters has no similar items") {
  TempStore store(stars, two_camps());
  store->rate("hermit", "odd", 5);
  CHECK(store->similar("odd").empty());
}

TEST_CASE("a user who rated four of five items gets exactly the fifth") {
  TempStore store(
      stars, table({"a", "b", "c", "d", "e"}, {{"u", {5, 4, 3, 2, gap}}, {"v", {5, 4, 3, 2, 1}}}));
  CHECK(ids(store->recommend("u", {.count = 3})) == "e");
}

TEST_CASE("excluding three low-ranked items still gives exactly two") {
  TempStore store(stars, two_camps());
  const Profile visitor{{"s1"}};
  CHECK(ids(store->recommend(visitor, {.count = 2, .exclude = {"r5", "r6", "flop"}})) == "s2 s3");
}

TEST_CASE("the top 5 is a prefix of the top 50") {
  Ratings ratings;
  for (int user = 0; user < 60; ++user) {
    for (int step = 1; step <= 8; ++step)
      ratings.push_back({std::to_string(user), std::to_string((user + (step * step)) % 90), 5});
  }
  TempStore store(stars, ratings);
  for (const char* user : {"0", "17", "stranger"}) {
    auto longer = store->recommend(user, {.count = 50});
    REQUIRE(longer.size() == 50);
    longer.resize(5);
    check_same(store->recommend(user, {.count = 5}), longer);
  }
}

TEST_CASE("one held-out item in the top 10 is a precision of 0.1") {
  TempStore store(stars, two_camps());
  const Split split{.kind = Split::Kind::given, .test = {{"u0", "s1", 5}}};
  const Accuracy accuracy = store->evaluate({.split = split}).scorecards.at(0).all;
  CHECK(accuracy.precision.value_or(0) == doctest::Approx(0.1));
  CHECK(accuracy.recall.value_or(0) == doctest::Approx(1));
}

TEST_CASE("a hidden item is gone from lists that were asked for before") {
  TempStore store(stars, two_camps());
  const auto firsts = [&] {
    return fmt::format("{} {} {}", store->recommend(Profile{{"r6"}}).at(0).item,
                       store->recommend("stranger").at(0).item, store->similar("r6").at(0).id);
  };
  CHECK(firsts() == "r1 r1 r1");
  store->hide("r1");
  CHECK(firsts() == "r2 r2 r2");
}

TEST_CASE("the items of a user who came later reach the one who came first") {
  TempStore store(stars);
  store->write(Batch().rate("A", "x", 5).rate("A", "y", 5));
  CHECK(store->recommend("A").empty());
  store->write(Batch().rate("B", "x", 5).rate("B", "z", 5));
  CHECK(ids(store->recommend("A")) == "z");
  CHECK(store->recommend("A").at(0).source == Source::neighbors);
}

TEST_CASE("the 10,000th rating of an item writes as many bytes as the first") {
  const TempFolder folder;
  Store store = Store::open(folder.path(), {.scale = stars, .durability = Durability::unsynced});
  const auto bytes_to_rate = [&](int user) {
    const std::uintmax_t before = log_bytes(folder.path());
    store.rate(std::to_string(user), "hit", 5);
    return log_bytes(folder.path()) - before;
  };
  const std::uintmax_t first = bytes_to_rate(1);
  for (int user = 2; user < 10'000; ++user) store.rate(std::to_string(user), "hit", 5);
  const std::uintmax_t last = bytes_to_rate(10'000);
  CHECK(last > 0);
  CHECK(last <= first);
}

TEST_CASE("an unknown user gets popular, well-liked items, and a first rating personalises") {
  TempStore store(stars, two_camps());
  const auto picks = store->recommend("new", {.count = 13});
  CHECK(ids(picks) == "r1 r2 r3 r4 r5 r6 s1 s2 s3 s4 s5 s6 flop");
  CHECK(std::ranges::count(picks, Source::popular, &Pick::source) == 13);
  store->rate("new", "s1", 5);
  const auto personal = store->recommend("new", {.count = 2});
  CHECK(ids(personal) == "s2 s3");
  CHECK(personal.at(0).source == Source::neighbors);
}

}  // namespace
}  // namespace cairn::test
