#include "tests/storage/disk_image.hpp"
#include "tests/storage/process.hpp"
#include "tests/storage/trials.hpp"
#include "tests/support/model.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

namespace cairn::test {
namespace {

using Command = std::vector<std::string>;

class Killer {
 public:
  Killer() {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      // The latest time in a store then tells how many rows it has taken.
      Rating& row = rows[i];
      row.time = static_cast<Time>(i + 1);
      csv += fmt::format("{},{},{},{}\n", row.user, row.item, row.value, *row.time);
    }
    write_text(file, csv);
  }

  // What a store holds that took the first `count` rows.
  [[nodiscard]] std::vector<Rating> after(std::size_t count) const {
    Model model(trial_scale());
    model.load(std::span(rows).first(count));
    return model.ratings();
  }

  [[nodiscard]] std::string output() const { return read_text(temp_ / "output"); }

  // Kills `command` on copies of the store as it is now. After each kill `check` judges what is
  // left, and a rerun must give every row.
  void kill(const Command& command, const std::function<void()>& check,
            std::string_view input = {}) {
    const DiskImage start = std::filesystem::exists(store) ? read_image(store) : DiskImage();
    const auto expected = after(rows.size());
    auto span = finish(command, input);
    REQUIRE(verified_ratings(store) == expected);

    std::size_t kills = 0;
    std::size_t untouched = 0;
    while (kills < rounds(10)) {
      CAPTURE(kills);
      write_image(start, store);
      const auto moment = span * static_cast<int>(random_.below(1000)) / 1000;
      if (const auto status = Process(command, temp_ / "output", input).run_for(moment)) {
        REQUIRE_MESSAGE(*status == 0, output());
        span = moment;
        continue;
      }
      // A kill before the first change to a file shows nothing, so it does not count.
      if (!std::filesystem::exists(store) || read_image(store) == start) {
        span += span / 20;
        REQUIRE(++untouched < 100 * (kills + 1));
        continue;
      }
      ++kills;
      check();
      span = finish(command, input);
      REQUIRE(verified_ratings(store) == expected);
    }
    MESSAGE(kills, " kills");
  }

 private:
  Process::Clock::duration finish(const Command& command, std::string_view input) {
    const auto start = Process::Clock::now();
    const auto status = Process(command, temp_ / "output", input).run_for(std::chrono::minutes(1));
    REQUIRE_MESSAGE(status == 0, output());
    return Process::Clock::now() - start;
  }

  TempFolder temp_;
  RandomRatings random_ = trial_ratings();

 public:
  std::string store = temp_ / "store";
  std::string file = temp_ / "rows.csv";
  std::vector<Rating> rows = random_.ratings(1500);
  std::string csv;
};

std::size_t last_durable(const std::string& output) {
  constexpr std::string_view key = "\"durable\":";
  const std::size_t place = output.rfind(key);
  return place == std::string::npos ? 0 : std::stoull(output.substr(place + key.size()));
}

TEST_CASE_FIXTURE(Killer, "a killed ingest keeps what it called durable, and resumes") {
  make_store(store, {});
  const auto check = [&] {
    const auto found = verified_ratings(store);
    std::size_t taken = 0;
    for (const Rating& row : found) taken = std::max(taken, static_cast<std::size_t>(*row.time));
    REQUIRE(taken >= last_durable(output()));
    REQUIRE(found == after(taken));
    const auto position = Store::open(store, {.mode = OpenMode::read_only}).position("feed");
    REQUIRE(position.value_or(Position()).offset == taken);
  };
  kill({"ingest", store, "--source", "feed", "--json"}, check, csv);
}

TEST_CASE_FIXTURE(Killer, "a killed import into a new store leaves all of it or none") {
  kill({"import", store, file, "--scale", "1:5"}, [&] {
    if (!Store::exists(store)) return;
    const auto found = verified_ratings(store);
    REQUIRE((found.empty() || found == after(rows.size())));
  });
}

TEST_CASE_FIXTURE(Killer, "a killed import into a live store leaves all of it or none") {
  make_store(store, std::span(rows).first(500));
  kill({"import", store, file}, [&] {
    const auto found = verified_ratings(store);
    REQUIRE((found == after(500) || found == after(rows.size())));
  });
}

TEST_CASE_FIXTURE(Killer, "a killed compact changes no rating") {
  make_store(store, std::span(rows).first(500));
  Store::open(store).write(batch_of(std::span(rows).subspan(500, 500)));
  Store::open(store).write(batch_of(std::span(rows).subspan(1000)));
  kill({"compact", store}, [&] { REQUIRE(verified_ratings(store) == after(rows.size())); });
}

}  // namespace
}  // namespace cairn::test
