#include "tests/tools/cli/shell.hpp"
#include "tests/tools/replica/nats.hpp"
#include "tests/tools/server/client.hpp"

#include <cairn/store.hpp>

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <boost/json/parse.hpp>

#include <array>
#include <atomic>
#include <thread>

namespace cairn::test {
namespace {

enum class Sequel { unrate, forget, describe, hide };

// Two writes about a user of its own, so that the store shows what became of each.
struct Visit {
  Visit(std::size_t writer, std::size_t number)
      : user(fmt::format("u{}-{}", writer, number)),
        film(fmt::format("film{}", number % 23)),
        stars(1 + ((number + writer) % 5)),
        sequel(static_cast<Sequel>(number % 4)) {}

  [[nodiscard]] std::string first() const {
    return fmt::format(R"([{{"op":"add","user":"{0}","item":"song"}},
                           {{"op":"rate","user":"{0}","item":"{1}","rating":{2}}},
                           {{"op":"rate","user":"{0}","item":"short{2}","rating":2}}])",
                       user, film, stars);
  }

  [[nodiscard]] std::string second() const {
    const std::array messages = {
        fmt::format(R"({{"op":"unrate","user":"{}","item":"{}"}})", user, film),
        fmt::format(R"({{"op":"forget","user":"{}"}})", user),
        fmt::format(R"({{"op":"describe","item":"{0}","title":"By {0}"}})", user),
        fmt::format(R"({{"op":"hide","item":"{}"}})", user)};
    return messages.at(static_cast<std::size_t>(sequel));
  }

  std::string user;
  std::string film;
  std::size_t stars;
  Sequel sequel;
  int acknowledged = 0;  // The second write is sent only once the first is acknowledged.
};

void check_outcome(const Store& store, const Visit& visit) {
  INFO(visit.user, ", acknowledged ", visit.acknowledged);
  std::map<std::string, double> held;
  for (const Rating& rating : store.ratings_by(visit.user)) held[rating.item] = rating.value;
  const auto state = std::pair(held, store.catalog_entry(visit.user));

  // The states after none, one and both of its writes.
  std::array<std::remove_const_t<decltype(state)>, 3> states;
  states[1].first = {
      {"song", 1}, {visit.film, visit.stars}, {fmt::format("short{}", visit.stars), 2}};
  auto& [ratings, entry] = states[2] = states[1];
  if (visit.sequel == Sequel::unrate) ratings.erase(visit.film);
  if (visit.sequel == Sequel::forget) ratings.clear();
  if (visit.sequel == Sequel::describe) entry = {visit.user, "By " + visit.user};
  if (visit.sequel == Sequel::hide) entry = {.item = visit.user, .hidden = true};

  // A write that was not acknowledged may have been taken all the same.
  const auto sure = static_cast<std::size_t>(visit.acknowledged);
  CHECK((state == states.at(sure) || (sure < 2 && state == states.at(sure + 1))));
}

// Writes to two replicas without a pause, until it is stopped.
class Traffic {
 public:
  Traffic(std::uint16_t first_port, std::uint16_t second_port) : ports_{first_port, second_port} {
    for (std::size_t writer = 0; writer < visits_.size(); ++writer) {
      writers_.emplace_back([this, writer](const std::stop_token& stop) {
        while (!stop.stop_requested()) visit(writer);
      });
    }
  }

  void redirect(std::size_t replica, std::uint16_t port) { ports_.at(replica) = port; }

  void wait_for_progress(std::size_t replica) const {
    const int goal = acknowledged_.at(replica) + 200;
    REQUIRE(eventually([&] { return acknowledged_.at(replica) >= goal; }));
  }

  std::vector<Visit> stop() {
    writers_.clear();
    std::vector<Visit> all;
    for (const auto& visits : visits_) all.insert(all.end(), visits.begin(), visits.end());
    return all;
  }

 private:
  void visit(std::size_t writer) {
    const std::size_t replica = writer % ports_.size();
    Visit& visit = visits_.at(writer).emplace_back(writer, visits_.at(writer).size());
    for (const std::string& message : {visit.first(), visit.second()}) {
      if (Client(ports_.at(replica)).call("POST", "/v1/changes", message).status / 100 != 2) {
        return std::this_thread::sleep_for(std::chrono::milliseconds(20));
      }
      ++visit.acknowledged;
      ++acknowledged_.at(replica);
    }
  }

  std::array<std::atomic<std::uint16_t>, 2> ports_;
  std::array<std::atomic<int>, 2> acknowledged_{};
  std::array<std::vector<Visit>, 6> visits_;
  std::vector<std::jthread> writers_;
};

// Of the stream, once every copy of it is level.
std::size_t leader_of(const Application& app) {
  std::string leader;
  REQUIRE(eventually([&] {
    const std::string info = app.ask("STREAM.INFO.CAIRN");
    const auto cluster = boost::json::parse(info).at("cluster").as_object();
    if (!cluster.contains("leader")) return false;
    leader = cluster.at("leader").as_string();
    return cluster.at("replicas").as_array().size() == 2 &&
           info.find(R"("current":false)") == std::string::npos;
  }));
  return std::stoul(leader.substr(1));
}

TEST_CASE(
    "replicas end identical, with every acknowledged write, after a leader and one of them die") {
  const TempFolder folder;
  for (const char* name : {"a", "b"}) Store::open(folder / name, {.scale = Scale::counts()});
  NatsServers nats(3);
  const Application app(nats.urls());
  const std::vector<std::string> follow = {"--follow", nats.urls()};
  std::optional<Server> b(std::in_place, folder / "b", follow);
  const std::size_t leader = leader_of(app);
  // This one loses the server that it is connected to as well, and must find the others.
  const Server a(folder / "a", {"--follow", nats.url(leader)});

  Traffic traffic(a.port(), b->port());
  traffic.wait_for_progress(0);
  traffic.wait_for_progress(1);
  nats.kill(leader);
  b.reset();
  traffic.wait_for_progress(0);
  b.emplace(folder / "b", follow);
  traffic.redirect(1, b->port());
  traffic.wait_for_progress(1);
  nats.start(leader);
  traffic.wait_for_progress(0);
  const std::vector<Visit> visits = traffic.stop();

  const Reply last = a.post("/v1/changes", R"({"op":"hide","item":"the end"})");
  const auto end = last.json().at("sequence").to_number<double>();
  for (const Server* server : {&a, &std::as_const(*b)}) {
    REQUIRE(eventually([&] { return server->metric("cairn_replica_position") == end; }));
    CHECK(server->metric("cairn_replica_set_aside_total") == 0);
  }

  const auto exported = [&](const char* name) {
    return Shell().ok(fmt::format("cairn export '{}'", (folder / name).string()));
  };
  CHECK((exported("a") == exported("b")));
  const Store first = Store::open(folder / "a", {.mode = OpenMode::read_only});
  CHECK(first.catalog() == Store::open(folder / "b", {.mode = OpenMode::read_only}).catalog());
  for (const Visit& visit : visits) check_outcome(first, visit);
  for (std::size_t i = 0; i < visits.size(); i += 7) {
    const std::string target = fmt::format("/v1/users/{}/recommendations", visits[i].user);
    const Reply answer = a.get(target);
    CHECK(answer.status == 200);
    CHECK(answer.body == b->get(target).body);
  }
}

}  // namespace
}  // namespace cairn::test
