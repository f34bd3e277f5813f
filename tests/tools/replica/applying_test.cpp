#include "tests/tools/replica/follower.hpp"

#include <doctest/doctest.h>
#include <sys/resource.h>

#include <csignal>

namespace cairn::test {
namespace {

// Makes every write to a file fail in this process, while it lasts.
class FullDisk {
 public:
  FullDisk() : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit none{0, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &none);
  }
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

TEST_CASE_FIXTURE(Scene, "replicas agree whenever they apply an application's messages") {
  const Follower early = follow();
  for (const char* const message : {
           R"({"op":"rate","user":"ann","item":"Alien","rating":5})",
           R"([{"op":"rate","user":"bob","item":"Alien","rating":4},
               {"op":"rate","user":"bob","item":"Heat","rating":2,"time":100},
               {"op":"rate","user":"cy","item":"Heat","rating":3}])",
           R"({"op":"unrate","user":"bob","item":"Alien"})",
           R"({"op":"settings","lists":{"k":7}})",
           R"({"op":"forget","user":"cy"})",
           R"({"op":"merge","user":"bob","into":"rob"})",
           R"({"op":"describe","item":"Heat","title":"Heat, 1995","tags":["crime"]})",
           R"({"op":"hide","item":"Heat"})",
       }) {
    early.wait_for(app.publish(message));
  }
  const Time stamp = local->ratings_by("ann").at(0).time.value();
  CHECK(all_ratings(local.store) ==
        std::vector<Rating>{{"ann", "Alien", 5, stamp}, {"rob", "Heat", 2, 100}});
  CHECK(local->catalog() == std::vector<CatalogEntry>{{"Heat", "Heat, 1995", {"crime"}, true}});
  CHECK(local->settings().lists.value().k == 7);
  CHECK(early.notes().find("set aside") == std::string::npos);

  REQUIRE(eventually([&] { return std::time(nullptr) > stamp; }));
  TempStore other(Scale::counts());
  Follower(other.store, nats.urls()).wait_for(8);
  CHECK(all_ratings(other.store) == all_ratings(local.store));
  CHECK(other->catalog() == local->catalog());
  CHECK(other->settings() == local->settings());
}

TEST_CASE_FIXTURE(Scene, "a bad message is set aside whole, and its content is not noted") {
  const Follower early = follow();
  const std::string overflow =
      R"({"op":"add","user":"ann","item":"song","amount":9007199254740992})";
  app.publish("[" + play("ann") + "," + play("ann") + "]");
  app.publish("secret, not JSON");
  app.publish(R"({"op":"hide","item":"song","secret":1})");
  app.publish("[" + play("secret") + "," + play("") + "]");
  app.publish("");
  app.publish("", {{"Status", "503"}});
  app.publish(R"({"op":"settings","lists":{"k":0}})");
  app.publish(overflow);
  app.publish(play("ann"));
  const std::uint64_t last = app.publish(overflow);

  TempStore other(Scale::counts());
  const Follower late(other.store, nats.urls());
  for (const Follower* follower : {&early, &late}) {
    follower->wait_for(last);
    CHECK(follower->status().set_aside == 8);
    const std::string notes = follower->notes();
    CHECK(says(notes, "set aside message 2 of the stream CAIRN: it is not a well-formed change"));
    CHECK(says(notes, "message 10 of the stream CAIRN: it would take a count"));
    CHECK(notes.find("secret") == std::string::npos);
  }
  for (const Store* store : {&local.store, &other.store}) {
    CHECK(undated_ratings(*store) == std::vector<Rating>{{"ann", "song", 3}});
    CHECK(store->position("cairn:replica").value().offset == last);
  }
}

TEST_CASE_FIXTURE(Scene, "a backlog of more messages and bytes than one pull is applied once") {
  app.create_stream();
  constexpr int large = 12;
  constexpr int small = 4200;
  for (int i = 0; i < large; ++i) app.publish(play("ann") + std::string(900'000, ' '));
  for (int i = 0; i < small; ++i) app.publish(play("ann"));
  follow().wait_for(large + small);
  CHECK(undated_ratings(local.store) == std::vector<Rating>{{"ann", "song", large + small}});
}

TEST_CASE_FIXTURE(Scene, "the lag grows while the store is stuck, and a write is still confirmed") {
  Follower follower = follow();
  {
    const Stall stall(local.store);
    for (int i = 0; i < 5; ++i) app.publish(play("ann"));
    const replica::Receipt receipt = follower.publish(play("ann")).get();
    CHECK(receipt.sequence == 6);
    CHECK(!receipt.effective);
    CHECK(eventually([&] { return follower.status().lag == 6; }));
    CHECK(follower.status().position == 0);
  }
  follower.wait_for(6);
  CHECK(follower.status().lag == 0);
}

TEST_CASE_FIXTURE(Scene, "a disk fault stops the replica, and a restart misses nothing") {
  constexpr int plays = 50;
  const auto open = [&] { return Store::open(local.folder / "other", {.scale = Scale::counts()}); };
  {
    Store store = open();
    Follower follower(store, nats.urls());
    std::optional<Stall> stall(store);
    for (int i = 0; i < plays; ++i) app.publish(play("ann"));
    std::string why;
    {
      const FullDisk full;
      stall.reset();
      why = follower.why_it_stopped();
    }
    CHECK(says(why, "File too large"));
    CHECK(follower.status().set_aside == 0);
  }
  Store store = open();
  Follower(store, nats.urls()).wait_for(plays);
  CHECK(undated_ratings(store) == std::vector<Rating>{{"ann", "song", plays}});
}

}  // namespace
}  // namespace cairn::test
