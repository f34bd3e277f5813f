#include "tests/support/checks.hpp"
#include "tests/tools/replica/follower.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

namespace cairn::test {
namespace {

using namespace std::chrono_literals;
using Answers = std::vector<std::future<replica::Receipt>>;

bool is_ready(const std::future<replica::Receipt>& answer) {
  return answer.wait_for(0s) == std::future_status::ready;
}

TEST_CASE_FIXTURE(Scene, "each of many writes at once gets its own receipt") {
  Follower follower = follow();
  const std::string twice = "[" + play("ann") + "," + play("ann") + "]";
  const std::string idle = R"({"op":"unrate","user":"nobody","item":"song"})";
  Answers answers;
  for (int i = 0; i < 200; ++i) answers.push_back(follower.publish(i % 2 == 0 ? twice : idle));
  std::set<std::uint64_t> sequences;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const replica::Receipt receipt = answers[i].get();
    sequences.insert(receipt.sequence);
    CHECK(receipt.effective == (i % 2 == 0 ? 2U : 0U));
  }
  CHECK(sequences.size() == answers.size());
  CHECK(undated_ratings(local.store) == std::vector<Rating>{{"ann", "song", 200}});
}

TEST_CASE_FIXTURE(Scene, "a write that NATS or the store refuses is invalid input") {
  app.create_stream(R"(,"max_msg_size":1000)");
  Follower follower = follow();
  const auto refused = [&](const std::string& message, const std::string& words) {
    check_error(ErrorKind::invalid_input, words, [&] { follower.publish(message).get(); });
  };
  refused(std::string(2 << 20, ' '), "at most 1048576");
  refused(std::string((1 << 20) - 1, ' '), "at most 1048576");
  refused(std::string(2000, ' '), "max_msg_size");
  refused(play(""), "empty");
  CHECK(follower.publish(play("ann")).get().sequence == 2);
}

TEST_CASE_FIXTURE(Scene, "a write that is sent again counts once") {
  Follower follower = follow();
  const auto next_id = app.overhear_ids();
  app.ask("STREAM.UPDATE.CAIRN", R"({"name":"CAIRN","subjects":["elsewhere"]})");
  auto answer = follower.publish(play("ann"));
  const std::string id = next_id();
  CHECK(next_id() == id);
  app.ask("STREAM.UPDATE.CAIRN", R"({"name":"CAIRN","subjects":["cairn.CAIRN"]})");
  CHECK(answer.get().sequence == 1);
  // As if the first try had only been delayed.
  CHECK(app.publish(play("ann"), {{replica::id_header, id}}) == 1);
  CHECK(follower.publish(play("ann")).get().sequence == 2);
  CHECK(undated_ratings(local.store) == std::vector<Rating>{{"ann", "song", 2}});
}

TEST_CASE_FIXTURE(Scene, "a write waits for a server that restarts") {
  Follower follower = follow();
  CHECK(follower.publish(play("ann")).get().sequence == 1);
  nats.kill(0);
  REQUIRE(eventually([&] { return !follower.status().connected; }));
  auto answer = follower.publish(play("ann"));
  nats.start(0);
  CHECK(answer.get().sequence == 2);
  follower.wait_for(2);
  CHECK(eventually([&] { return follower.status().connected; }));
  CHECK(undated_ratings(local.store) == std::vector<Rating>{{"ann", "song", 2}});
}

TEST_CASE_FIXTURE(Scene, "waiting writes are bounded, and all are answered at the end") {
  Answers answers;
  auto ending = std::chrono::steady_clock::now();
  {
    Follower follower = follow();
    nats.kill(0);
    for (int i = 0; i < 4096; ++i) answers.push_back(follower.publish(play("ann")));
    CHECK(std::ranges::none_of(answers, is_ready));
    CHECK(says(fault_of([&] { follower.publish(play("ann")).get(); }), "too many writes"));
    ending = std::chrono::steady_clock::now();
  }
  CHECK(std::chrono::steady_clock::now() - ending < 5s);
  REQUIRE(std::ranges::all_of(answers, is_ready));
  CHECK_THROWS_AS(answers.back().get(), replica::Unavailable);
}

}  // namespace
}  // namespace cairn::test
