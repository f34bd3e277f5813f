#include "tests/storage/disk_image.hpp"
#include "tests/storage/trials.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace cairn::test {
namespace {

namespace fs = std::filesystem;

enum class Harm : std::uint8_t { flip, cut, remove };

// Between them these read the cases, the arcs, the names and every count.
std::string answers(const Store& store) {
  std::string text;
  store.recommend_all({}, [&](std::string_view user, const std::vector<Pick>& picks) {
    for (const Pick& pick : picks) text += fmt::format("{} {} {}\n", user, pick.item, pick.score);
  });
  const Stats stats = store.stats();
  return text +
         fmt::format("{} {} {}", stats.ratings, stats.entities, store.predict("u1", "i1").value);
}

class Victim {
 public:
  // Tables from loads and from flushes. After a crash, also a log that no table covers.
  explicit Victim(bool crashed) {
    make_store(folder_, random_.ratings(400));
    Store::open(folder_).write(batch_of(random_.ratings(30)));
    {
      Store store = Store::open(folder_, {.threads = 1});
      store.load(bulk_of(random_.ratings(100)));
      for (int i = 0; i < 5; ++i) store.write(batch_of(random_.ratings(10)));
      ratings_ = all_ratings(store);
      answers_ = answers(store);
      image_ = read_image(folder_);
    }
    if (!crashed) image_ = read_image(folder_);
  }

  void harm_every_file() {
    std::size_t trials = 0;
    for (std::size_t round = 0; round < rounds(1); ++round) {
      for (const auto& [name, bytes] : image_) {
        for (const Harm harm : {Harm::flip, Harm::cut, Harm::remove}) {
          if (bytes.empty() && harm != Harm::remove) continue;
          suffer(name, harm, bytes.empty() ? 0 : random_.below(bytes.size()));
          ++trials;
        }
      }
    }
    MESSAGE(trials, " harms; ", refused_, " refused; ", whole_, " repaired to the same ratings");
  }

  void tear_log() {
    // The log's own first bytes make a record that stops short.
    const auto log = std::ranges::find_if(image_.rbegin(), image_.rend(), [](const auto& file) {
      return file.first.extension() == ".log";
    });
    REQUIRE(log != image_.rend());
    for (const std::string& tail : {log->second.substr(0, 3), log->second.substr(0, 40),
                                    std::string(99, '\0'), std::string(99, '\1')}) {
      DiskImage torn = image_;
      torn[log->first] += tail;
      write_image(torn, folder_);
      CHECK(verified_ratings(folder_) == ratings_);
      CHECK(all_ratings(Store::open(folder_)) == ratings_);
      CHECK(verified_ratings(folder_) == ratings_);
    }
  }

 private:
  void suffer(const fs::path& name, Harm harm, std::size_t place) {
    constexpr std::array harms{"flipped", "cut", "removed"};
    INFO(fmt::format("{} {} at {} of {}", name.string(), harms[static_cast<std::size_t>(harm)],
                     place, image_[name].size()));
    DiskImage harmed = image_;
    if (harm == Harm::flip) harmed[name][place] ^= static_cast<char>(1 + random_.below(255));
    if (harm == Harm::cut) harmed[name].resize(place);
    if (harm == Harm::remove) harmed.erase(name);
    write_image(harmed, folder_);

    const bool sound = verify(folder_).sound();
    const bool right = right_or_refused(OpenMode::read_only);
    CHECK((right || !sound));
    refused_ += right ? 0 : 1;
    right_or_refused(OpenMode::must_exist);

    write_image(harmed, folder_);
    const RepairReport report = repair(folder_, trial_scale());
    if (harm != Harm::remove) CHECK(read_text(report.damaged_files / name) == harmed[name]);
    check_accounts(report);
  }

  bool right_or_refused(OpenMode mode) const {
    try {
      const Store store = Store::open(folder_, {.mode = mode, .threads = 1});
      CHECK(all_ratings(store) == ratings_);
      CHECK((answers(store) == answers_));
      return true;
    } catch (const Error& error) {
      const std::string message = error.what();
      CAPTURE(message);
      CHECK(error.kind() == ErrorKind::damaged);
      CHECK(std::ranges::count(error.remedies(), Remedy::Operation::repair, &Remedy::operation) ==
            1);
      return false;
    }
  }

  void check_accounts(const RepairReport& report) {
    const auto saved = verified_ratings(folder_);
    CHECK(report.ratings == saved.size());
    CHECK(report.ratings_before.value_or(ratings_.size()) == ratings_.size());
    if (saved == ratings_) {
      ++whole_;
      return;
    }
    CHECK_FALSE(report.complete());
    // These losses cannot be pinned on users. Any other must name each user that it touches.
    const auto stale = static_cast<std::size_t>(std::ranges::count_if(
        report.notes, [](const auto& note) { return note.ends_with("earlier time or value"); }));
    if (report.lost_commits > 0 || !report.placeholders.empty() || report.notes.size() > stale) {
      return;
    }
    std::set<std::string> named(report.rebuilt_users.begin(), report.rebuilt_users.end());
    std::uint64_t lost = 0;
    for (const RepairReport::Loss& loss : report.lost) {
      named.insert(loss.user);
      lost += loss.ratings;
    }
    CHECK(saved.size() + lost == ratings_.size());
    CHECK(std::ranges::all_of(ratings_, [&](const Rating& row) {
      return named.contains(row.user) || std::ranges::any_of(saved, [&](const Rating& kept) {
               return stale > 0 ? kept.user == row.user && kept.item == row.item : kept == row;
             });
    }));
  }

  TempFolder temp_;
  fs::path folder_ = temp_ / "store";
  RandomRatings random_ = trial_ratings();
  DiskImage image_;
  std::vector<Rating> ratings_;
  std::string answers_;
  std::size_t refused_ = 0;
  std::size_t whole_ = 0;
};

TEST_CASE("damage to any file of a closed store is harmless or reported, then repaired") {
  Victim(false).harm_every_file();
}

TEST_CASE("damage to any file of a crashed store is harmless or reported, then repaired") {
  Victim(true).harm_every_file();
}

TEST_CASE("a torn tail of the log opens without help") { Victim(true).tear_log(); }

}  // namespace
}  // namespace cairn::test
