// Loads that are larger than the memory they may use.

#include "storage/bulk/staged_ratings.hpp"
#include "tests/storage/trials.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>

#include <tuple>

namespace cairn::test {
namespace {

using storage::Spool;

TEST_CASE("a spool gives back what it kept, and leaves no file") {
  const TempFolder folder;
  Spool spool(folder.path(), 10);
  const std::vector<std::string> texts{"held", "", "written to the file", "", "and this"};
  std::vector<Spool::Piece> pieces(texts.size());
  std::ranges::transform(texts, pieces.begin(), [&](const auto& text) { return spool.keep(text); });
  CHECK(pieces.front().held == texts.front());
  CHECK(pieces.back().held.empty());
  std::string buffer;
  for (std::size_t i = texts.size(); i-- > 0;) CHECK(spool.read(pieces[i], buffer) == texts[i]);
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("a row log keeps every bit of every row, through a spool that fails for a while") {
  using Row = std::tuple<crn::Number, crn::Number, double, Time, std::uint32_t>;
  const TempFolder folder;
  storage::RowLog log(std::make_shared<Spool>(folder / "absent", 0));
  std::mt19937_64 random(1);
  std::vector<Row> rows;
  const auto push = [&](const Row& row) {
    std::apply([&](auto... field) { log.push_back(field...); }, row);
    rows.push_back(row);
  };
  check_error(ErrorKind::io, "absent", [&] {
    for (crn::Number user = 0; user < 100'000; ++user) push({user, 7, 4.5, storage::no_time, 0});
  });
  std::filesystem::create_directory(folder / "absent");
  for (unsigned bits = 1; bits <= 64; bits += 7) {
    const auto draw = [&] { return random() >> (64 - bits); };
    for (int i = 0; i < 9000; ++i) {
      push({static_cast<crn::Number>(draw()), static_cast<crn::Number>(~draw()),
            (static_cast<double>(draw()) / 4) - 3, static_cast<Time>(draw() << (bits % 5)),
            static_cast<std::uint32_t>(draw())});
    }
  }
  CHECK(log.size() == rows.size());
  std::vector<Row> drained;
  log.drain([&](auto... field) { drained.emplace_back(field...); });
  CHECK(drained == rows);
}

TEST_CASE("staged ids tell apart ids of any length that differ in one byte") {
  std::vector<std::string> ids;
  for (std::size_t length = 1; length <= 12; ++length) {
    ids.emplace_back(length, '\0');
    for (std::size_t at = 0; at < length; ++at) {
      for (const char byte : {'\x01', 'a', '\xFF'}) ids.emplace_back(length, '\0')[at] = byte;
    }
  }
  storage::StagedIds staged;
  std::vector<std::uint32_t> rows;
  for (const std::string& id : ids) {
    REQUIRE(staged.find(id) == nullptr);
    staged.add(id).rows = rows.emplace_back(static_cast<std::uint32_t>(id.size()));
  }
  for (crn::Number number = 0; number < ids.size(); ++number) {
    REQUIRE(staged.find(ids[number]) != nullptr);
    CHECK(staged.find(ids[number])->number == number);
    CHECK(staged.id(number) == ids[number]);
  }
  CHECK(staged.find("") == nullptr);
  CHECK(staged.rows_by_number() == rows);
}

TEST_CASE("a load with little memory stores what single writes would") {
  const Scale scale = Scale::continuous(1, 5, 0.5);
  RandomRatings random(scale, {.users = 9000, .items = 2500}, 1);
  TempStore written(scale);
  const TempFolder folder;
  for (const std::size_t memory : {std::size_t{200'000}, std::size_t{20'000}}) {
    std::vector<Rating> rows = random.ratings(40'000);
    storage::StagedRatings staged(scale, memory);
    for (Rating& row : rows) {
      if (random.below(10) == 0) row.value = 1 + (static_cast<double>(random.below(400)) / 100);
      staged.add(row.user, row.item, row.value, row.time);
    }
    CHECK(storage::Engine(folder.path(), {.scale = scale, .threads = 3}).load(staged).rows ==
          rows.size());
    written->write(batch_of(rows));
    CHECK(verified_ratings(folder.path()) == all_ratings(written.store));
  }
}

}  // namespace
}  // namespace cairn::test
