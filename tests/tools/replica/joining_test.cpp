#include "tests/tools/replica/follower.hpp"

#include <doctest/doctest.h>

namespace cairn::test {
namespace {

// The store has applied two of the stream's five messages.
struct Behind : Scene {
  Behind() {
    app.create_stream();
    publish(2);
    follow().wait_for(2);
    publish(3);
  }

  void publish(int count) const {
    for (int i = 0; i < count; ++i) app.publish(play("ann"));
  }
  [[nodiscard]] double plays() { return local->ratings_by("ann").at(0).value; }
};

TEST_CASE_FIXTURE(Behind, "a replica starts from a backup, with the stream trimmed up to it") {
  local->backup(local.folder / "backup");
  restore(local.folder / "backup", local.folder / "restored");
  app.ask("STREAM.PURGE.CAIRN", R"({"seq":3})");
  Store restored = Store::open(local.folder / "restored");
  Follower(restored, nats.urls()).wait_for(5);
  CHECK(undated_ratings(restored) == std::vector<Rating>{{"ann", "song", 5}});
}

TEST_CASE_FIXTURE(Behind, "a store with ratings and no position starts from the beginning") {
  TempStore imported(Scale::counts(), std::vector<Rating>{{"ann", "song", 10}});
  Follower(imported.store, nats.urls()).wait_for(5);
  CHECK(undated_ratings(imported.store) == std::vector<Rating>{{"ann", "song", 15}});

  app.ask("STREAM.PURGE.CAIRN", R"({"seq":2})");
  TempStore empty(Scale::counts());
  CHECK(says(fault_of([&] { Follower(empty.store, nats.urls()); }), "no longer holds message 1,"));
}

TEST_CASE_FIXTURE(Behind, "a replica will not start if the stream has lost its position") {
  SUBCASE("trimmed") {
    app.ask("STREAM.PURGE.CAIRN", R"({"seq":4})");
    CHECK(says(refusal(), "no longer holds message 3, which this store needs next; replace the"));
  }
  SUBCASE("emptied") {
    app.ask("STREAM.PURGE.CAIRN");
    CHECK(says(refusal(), "no longer holds message 3,"));
  }
  SUBCASE("deleted, then made again") {
    app.ask("STREAM.DELETE.CAIRN");
    CHECK(says(refusal(), "it does not exist, and this store is at its message 2"));
    CHECK(says(app.ask("STREAM.NAMES"), R"("total":0)"));
    app.create_stream();
    CHECK(says(refusal(), "it ends at message 0 and this store is at 2"));
    publish(5);
    CHECK(says(refusal(), "its message 2 is not the one that this store applied"));
    app.ask("STREAM.PURGE.CAIRN", R"({"seq":3})");
    CHECK(says(refusal(), "its message 2 is not the one that this store applied"));
  }
  SUBCASE("another stream") { CHECK(says(refusal("OTHER"), "follows the stream CAIRN")); }
  CHECK(plays() == 2);
}

TEST_CASE_FIXTURE(Behind, "a running replica stops at a message that was removed") {
  SUBCASE("in the middle") {
    app.ask("STREAM.MSG.DELETE.CAIRN", R"({"seq":4})");
    CHECK(says(follow().why_it_stopped(), "no longer holds message 4,"));
    CHECK(plays() == 3);
  }
  SUBCASE("at the end") {
    app.ask("STREAM.MSG.DELETE.CAIRN", R"({"seq":5})");
    CHECK(says(follow().why_it_stopped(), "no longer holds message 5,"));
    CHECK(plays() == 4);
  }
}

TEST_CASE_FIXTURE(Behind, "a running replica stops when its stream is deleted") {
  Follower follower = follow();
  follower.wait_for(5);
  app.ask("STREAM.DELETE.CAIRN");
  CHECK(says(follower.why_it_stopped(), "it does not exist"));
  CHECK(!follower.status().connected);
  CHECK_THROWS_AS(follower.publish(play("ann")).get(), replica::Unavailable);
}

TEST_CASE_FIXTURE(Scene, "a stream that could lose or repeat messages is refused") {
  for (const auto& [setting, words] : std::map<std::string, std::string>{
           {R"("retention":"workqueue")", "retention"},
           {R"("retention":"interest")", "retention"},
           {R"("storage":"memory")", "memory"},
           {R"("max_msgs_per_subject":1)", "each subject"},
           {R"("allow_rollup_hdrs":true)", "rollups"},
           {R"("no_ack":true)", "acknowledge"},
           {R"("duplicate_window":1000000000)", "duplicate window"},
       }) {
    app.create_stream("," + setting);
    CHECK(says(refusal(), words));
    app.ask("STREAM.DELETE.CAIRN");
  }
  app.ask("STREAM.CREATE.CAIRN", R"({"name":"CAIRN","subjects":["orders"]})");
  CHECK(says(refusal(), "cairn.CAIRN is not one of its subjects"));
  CHECK(says(refusal("a.b"), "a stream's name is"));
}

TEST_CASE("credentials in a URL are used, and never repeated") {
  const NatsServers nats(1, "authorization { user: ann, password: sesame }");
  TempStore local(Scale::counts());
  const std::string address = nats.urls().substr(std::string_view("nats://").size());
  CHECK(Follower(local.store, "nats://ann:sesame@" + address).status().connected);

  for (const std::string& urls :
       {"nats://ann:sesame2@" + address, std::string("nats://ann:sesame")}) {
    const std::string fault = fault_of([&] { Follower(local.store, urls); });
    CHECK(says(fault, "cannot connect to NATS"));
    CHECK(fault.find("sesame") == std::string::npos);
  }
}

}  // namespace
}  // namespace cairn::test
