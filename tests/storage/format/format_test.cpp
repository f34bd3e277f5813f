// Stores of format 1 that every build must read whole. They are never made again.

#include "storage/format/model_records.hpp"
#include "storage/migration/models.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"
#include "tests/support/text_files.hpp"

#include <doctest/doctest.h>
#include <fmt/ranges.h>

namespace cairn::test {
namespace {

namespace fs = std::filesystem;
using namespace storage;  // NOLINT(*-using-namespace)

fs::path fixtures() { return fs::path(__FILE__).parent_path() / "../format1"; }

template <class Record>
Record decoded(std::string_view bytes) {
  Record record;
  decode(bytes, record);
  return record;
}

template <class List, class Show>
std::string list_text(std::string_view bytes, Show show) {
  std::string text;
  for (const auto& entry : decoded<List>(bytes)) text += fmt::format(" ({})", show(entry));
  return text;
}

std::string meta_text(std::string_view key, std::string_view bytes) {
  if (key == "header") {
    const auto header = decoded<Header>(bytes);
    return fmt::format(" {} {}", header.format, header.scale);
  }
  if (key == "ledger") {
    const auto [commits, writes, totals, removals, numbering] = decoded<Ledger>(bytes);
    return fmt::format(" {} {} {} {} {} {} {} {}", commits, writes, totals.limit.users,
                       totals.limit.items, totals.known.users, totals.known.items, totals.ratings,
                       totals.level_sum);
  }
  return key == "commits-seen" ? fmt::format(" {}", decoded<Counter>(bytes).value) : "";
}

std::string links_text(const Links& links) {
  return fmt::format(" {} {} {} {}", links.arcs.numbers, links.arcs.levels, links.values,
                     links.times);
}

std::string model_text(const Snapshot& snapshot, std::string_view key) {
  const std::string_view name = key.substr(0, key.find('/'));
  if (key.size() == name.size() + 1) {
    std::string bytes;
    snapshot.get(Family::models, key, bytes);
    const auto header = storage::decode_format1_model(bytes);
    return fmt::format(" {} {} {} {}", header.stamp, header.writes, header.scale, header.options);
  }
  std::vector<std::uint32_t> integers;
  std::vector<float> floats;
  read_model_part(snapshot, name,
                  static_cast<storage::ModelPart>(keys::number_in(key, name.size() + 1)), integers,
                  floats);
  return fmt::format(" {} {}", integers, floats);
}

// Positions, settings and the catalogue show only their keys: the public calls check their values.
std::string value_text(const Snapshot& snapshot, Family family, std::string_view key,
                       std::string_view bytes) {
  if (family == Family::meta || key == "header") return meta_text(key, bytes);
  switch (family) {
    case Family::ids:
      return list_text<Names>(
          bytes, [](const Name& name) { return fmt::format("{} {}", name.number, name.id); });
    case Family::cases:
    case Family::arcs:
      return links_text(decoded<Links>(bytes));
    case Family::entities:
      return list_text<Entities>(bytes, [](const Entity& entity) {
        return fmt::format("{} {} {} {} {}", entity.item, entity.count, entity.value, entity.y,
                           entity.y_squared);
      });
    case Family::summaries:
      return list_text<Summaries>(bytes, [](const Summary& summary) {
        const crn::Tally& tally = summary.tally;
        return fmt::format("{} {} {} {}", summary.user, tally.count, tally.sum, tally.squares);
      });
    case Family::models:
      return model_text(snapshot, key);
    default:
      return {};
  }
}

/// A line for each record: its family, its key in hexadecimal, and what it holds.
std::string records_text(const fs::path& folder) {
  const Snapshot snapshot(std::make_shared<Database>(folder, Database::Access::inspect, nullptr));
  std::string text;
  for (std::size_t index = 0; index < family_names.size(); ++index) {
    const auto family = static_cast<Family>(index);
    snapshot.scan(family, "", [&](std::string_view key, std::string_view bytes) {
      text += fmt::format("{} ", family_names[index]);
      for (const char byte : key) text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
      text += value_text(snapshot, family, key, bytes) + '\n';
    });
  }
  return text;
}

void check_fixture(const std::string& name,
                   const std::function<void(const Store&, bool compacted)>& check) {
  const TempFolder copy;
  fs::copy(fixtures() / name, copy.path());
  CHECK(records_text(copy.path()) == read_text(fixtures() / (name + ".txt")));
  // The last open reads the tables that the writer made from the log.
  for (const OpenMode mode : {OpenMode::read_only, OpenMode::must_exist, OpenMode::read_only}) {
    const Store store = Store::open(copy.path(), {.mode = mode});
    CHECK(store.verify().sound());
    check(store, false);
  }
  Store store = Store::open(copy.path());
  store.compact();
  check(store, true);
  store.rate("ann", "something new", 2);
  CHECK(store.ratings_of("something new").size() == 1);
  CHECK(store.verify().sound());
}

void check_ratings(const Store& store) {
  CHECK(store.scale().to_string() == "continuous:1:5:0.5");
  // The twins' ids have one hash.
  std::vector<Rating> ratings{{"ann", "Alien", 4, 6000},
                              {"ann", "Heat", 3.3, 2000},
                              {"ann", "Up", 1},
                              {"bob", "Alien", 4.5},
                              {"bob", "Amélie", 4},
                              {"bob", "Heat", 2},
                              {"bob", "Up", 3.5},
                              {"cy", "Alien", 1, -5},
                              {"cy", "Amélie", 2.5, 3000},
                              {"twin448029395", "Alien", 4, 4000},
                              {"twin448029395", "Zelig", 3},
                              {"twin697816517", "Zelig", 1.1, 5000}};
  std::ranges::stable_sort(ratings, {}, &Rating::user);
  CHECK(all_ratings(store) == ratings);
  CHECK(store.ratings_by("twin697816517").size() == 1);
  CHECK(store.ratings_of("Alien").size() == 4);
  CHECK_FALSE(store.has_user("dee"));
}

void check_settings(const Store& store) {
  const Settings saved = store.settings();
  CHECK(saved.lists == Rule{.preset = Preset::untuned,
                            .method = Method::user,
                            .similarity = Similarity::cosine,
                            .k = 7,
                            .idf = true,
                            .shrink = 2.5,
                            .amplify = 1.5,
                            .significance = 3,
                            .sharpness = 2,
                            .novelty = 0.25,
                            .refit = 4,
                            .ridge = 30,
                            .half_life = 90});
  CHECK(saved.ratings == Rule{.preset = Preset::textbook,
                              .method = Method::pca,
                              .k = 3,
                              .center = Center::baseline,
                              .negative = true,
                              .vote = false,
                              .clip = true,
                              .dimensions = 2,
                              .fill = Fill::column,
                              .reduce = Reduce::items,
                              .covariance = Entries::observed,
                              .project = Entries::filled,
                              .damping = 6});
}

// A stored model answers, and so reports a lag, only if its options are read as those asked for.
void check_models(const Store& store, std::uint64_t writes_since) {
  const Rule groups{.method = Method::item,
                    .similarity = Similarity::cosine,
                    .k = 2,
                    .idf = false,
                    .shrink = 4,
                    .amplify = 2,
                    .significance = 3};
  const Rule pca{.method = Method::pca,
                 .dimensions = 2,
                 .fill = Fill::column,
                 .covariance = Entries::observed};
  CHECK(store.recommend("cy", {.rule = groups}).at(0).lag == writes_since);
  CHECK(store.predict("ann", "Amélie", pca).lag == writes_since);
  CHECK(store.predict("ann", "Amélie", {.method = Method::mf, .dimensions = 1}).lag ==
        writes_since);
}

TEST_CASE("a store of format 1 that was never closed is read whole") {
  check_fixture("crashed", [](const Store& store, bool compacted) {
    check_ratings(store);
    check_settings(store);
    // Compacting renews the models, since ratings were removed after they were computed.
    check_models(store, compacted ? 0 : 8208);
    CHECK(store.position("events") == Position{11, "00c0ffee00c0ffee+7"});
    CHECK(store.position("feed") == Position{42, "RATINGS@1700000000000000000"});
    CHECK(store.catalog() ==
          std::vector<CatalogEntry>{{"Alien", "Alien (1979)", {"horror", "space"}},
                                    {"Unreleased", "", {}, true},
                                    {"Up", "Up (2009)"},
                                    {"Zelig", "", {"comedy"}, true}});
  });
}

TEST_CASE("a closed store of counts of format 1 is read whole") {
  check_fixture("closed", [](const Store& store, bool /*compacted*/) {
    CHECK(store.scale().to_string() == "counts");
    CHECK(all_ratings(store) == std::vector<Rating>{{"ann", "tea", 3, 200},
                                                    {"bob", "jam", 4, 300},
                                                    {"bob", "tea", 40'000}});
    CHECK(store.settings() ==
          Settings{{}, Rule{.preset = Preset::untuned, .method = Method::unified, .blend = 0.75}});
  });
}

TEST_CASE("a log of format 1 is held to its sync mark") {
  const TempFolder copy;
  fs::copy(fixtures() / "crashed", copy.path());
  for (const auto& file : fs::directory_iterator(copy.path())) {
    if (file.path().extension() == ".log") fs::resize_file(file, 0);
  }
  check_error(ErrorKind::damaged, "cut short", [&] { Store::open(copy.path()); });
}

}  // namespace
}  // namespace cairn::test
