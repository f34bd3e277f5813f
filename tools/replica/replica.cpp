#include "tools/replica/replica.hpp"

#include "tools/replica/applier.hpp"
#include "tools/replica/feed.hpp"
#include "tools/replica/publisher.hpp"
#include "tools/replica/stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

namespace cairn::replica {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto between_polls = 250ms;
constexpr auto between_tries = 200ms;
// At the start, a cluster may be electing its leaders. A lone server has nothing to wait for.
constexpr std::chrono::seconds cluster_patience = 30s;
constexpr std::chrono::seconds lone_patience = 5s;
// A new leader can seem to lack messages while it replays its log.
constexpr auto cluster_doubt = 10s;
constexpr int most_idle_pulls = 2;

}  // namespace

struct Replica::Parts {
  Parts(Store& followed, Options given)
      : store(&followed),
        options(std::move(given)),
        applied(read_mark(followed, options.stream)),
        position(applied.sequence),
        connection(options.urls),
        stream(connection, options.stream),
        publisher(connection, stream.subject()) {}
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;
  ~Parts() { stop(); }

  // Not in the constructor, so that the destructor runs if this throws.
  void start() {
    join(Clock::now() + (connection.knows_several_servers() ? cluster_patience : lone_patience));
    follower = std::jthread([this] { follow_until_stopped(); });
    watcher = std::jthread([this] { watch(); });
  }

  // Returns whether it was still running.
  bool stop() {
    const bool was_running = stopping.request_stop();
    connected = false;
    connection.close();
    return was_running;
  }

  // Returns whether it is still running.
  bool pause(std::chrono::milliseconds time) const {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stopping.get_token(), time, [] { return false; });
    return !stopping.stop_requested();
  }

  void note(const std::string& message) const {
    if (options.note && !stopping.stop_requested()) options.note(message);
  }

  // Opens a feed at the store's position.
  void join(Clock::time_point deadline) {
    auto last_hope = Clock::now();
    do {
      try {
        feed.reset();
        last_sequence = stream.join(applied);
        // libnats hides from a feed an empty message whose headers look like a server's status.
        if (const auto next = stream.message(applied.sequence + 1); next && next->body.empty()) {
          apply({*next});
        }
        feed.emplace(connection, stream.name(), applied.sequence);
        return;
      } catch (const LostPosition&) {
        if (!connection.knows_several_servers() || Clock::now() > last_hope + cluster_doubt) throw;
      } catch (const Unavailable&) {
        if (connection.is_closed()) {
          throw Unavailable("NATS closed the connection for good; check the credentials");
        }
        last_hope = Clock::now();
        if (last_hope > deadline) throw;
      }
    } while (pause(between_tries));
  }

  void apply(const std::vector<Message>& messages) {
    const std::vector<Verdict> verdicts = apply_messages(*store, stream.name(), messages);
    for (std::size_t i = 0; i < messages.size(); ++i) {
      if (!verdicts[i].refusal) continue;
      ++set_aside;
      note(fmt::format("set aside message {} of the stream {}: {}", messages[i].mark.sequence,
                       stream.name(), verdicts[i].cause));
    }
    applied = messages.back().mark;
    position = applied.sequence;
    for (std::size_t i = 0; i < messages.size(); ++i) publisher.settle(messages[i], verdicts[i]);
  }

  // A feed reads any server's copy of the stream, and in nats-server 2.9 the copies can come to
  // number messages differently. The last of a run shows that, unless they have realigned by then.
  bool leader_confirms(const Mark& mark) const {
    try {
      // The leader may store a message a moment after that copy does.
      for (auto wait = 1ms; wait < between_tries; wait *= 2) {
        if (const auto held = stream.message(mark.sequence)) {
          if (held->mark.time == mark.time) return true;
          note(
              fmt::format("the NATS servers disagree about message {} of the stream {}; reading "
                          "another copy",
                          mark.sequence, stream.name()));
          return false;
        }
        if (!pause(wait)) break;
      }
      return false;
    } catch (const Unavailable&) {
      return false;
    }
  }

  void follow() {
    int idle_pulls = 0;
    while (!stopping.stop_requested()) {
      const std::vector<Message> messages = feed->next();
      const bool confirmed = messages.empty() || leader_confirms(messages.back().mark);
      if (confirmed && !messages.empty()) apply(messages);
      // A feed that is silent about messages the leader has is cut off, or they were removed.
      idle_pulls = messages.empty() && last_sequence != applied.sequence ? idle_pulls + 1 : 0;
      if ((!confirmed || feed->broken() || idle_pulls > most_idle_pulls) && pause(between_tries)) {
        join(Clock::time_point::max());
        idle_pulls = 0;
      }
    }
  }

  void follow_until_stopped() {
    try {
      follow();
    } catch (...) {
      if (!stop()) return;
      publisher.close();
      if (options.on_stop) options.on_stop(std::current_exception());
    }
  }

  // On a thread of its own, so that the lag keeps growing while the store is stuck.
  void watch() {
    Clock::time_point last_poll;
    while (pause(between_polls)) {
      try {
        if (position >= last_sequence) publisher.level_with(last_poll);
        const auto now = Clock::now();
        last_sequence = stream.last_sequence();
        last_poll = now;
        if (!connected.exchange(true)) note(fmt::format("the stream {} is back", stream.name()));
      } catch (const Unavailable& fault) {
        if (connected.exchange(false)) note(fmt::format("{}; still trying", fault.what()));
      }
    }
  }

  Store* store;
  Options options;
  Mark applied;
  std::atomic<std::uint64_t> position;
  std::atomic<std::uint64_t> last_sequence = 0;
  std::atomic<std::uint64_t> set_aside = 0;
  std::atomic<bool> connected = true;
  std::stop_source stopping;

  Connection connection;
  Stream stream;
  Publisher publisher;
  std::optional<Feed> feed;
  std::jthread follower;
  std::jthread watcher;
};

Replica::Replica(Store& store, Options options)
    : parts_(std::make_unique<Parts>(store, std::move(options))) {
  parts_->start();
}

Replica::~Replica() = default;

void Replica::publish(std::string message, Done done) {
  parts_->publisher.publish(std::move(message), std::move(done));
}

Status Replica::status() const {
  const std::uint64_t position = parts_->position;
  return {.position = position,
          .lag = std::max<std::uint64_t>(parts_->last_sequence, position) - position,
          .set_aside = parts_->set_aside,
          .connected = parts_->connected && !parts_->stopping.stop_requested()};
}

}  // namespace cairn::replica
