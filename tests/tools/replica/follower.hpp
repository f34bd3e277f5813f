#pragma once

#include "tests/support/stores.hpp"
#include "tests/tools/replica/nats.hpp"
#include "tools/replica/replica.hpp"

#include <future>
#include <mutex>

namespace cairn::test {

/// A Replica in this process, with what it has reported.
class Follower {
 public:
  Follower(Store& store, const std::string& urls, const std::string& stream = "CAIRN");

  [[nodiscard]] std::future<replica::Receipt> publish(std::string message);
  [[nodiscard]] replica::Status status() const { return replica_.status(); }
  void wait_for(std::uint64_t position) const;
  /// One to a line.
  [[nodiscard]] std::string notes() const;
  /// Waits for it to stop.
  [[nodiscard]] std::string why_it_stopped();

 private:
  mutable std::mutex mutex_;
  std::string notes_;
  std::promise<void> stopped_;
  replica::Replica replica_;
};

/// Holds up every write to a store, as a stuck disk would, until it is destroyed.
class Stall {
 public:
  explicit Stall(Store& store);

 private:
  std::promise<void> over_;
};

/// One NATS server, an application that publishes to it, and an empty store.
struct Scene {
  [[nodiscard]] Follower follow() { return {local.store, nats.urls()}; }
  /// What a replica of that store says when it will not start.
  [[nodiscard]] std::string refusal(const std::string& stream = "CAIRN");

  NatsServers nats{1};
  Application app{nats.urls()};
  TempStore local{Scale::counts()};
};

/// The message of what `action` throws, or nothing.
std::string fault_of(const std::function<void()>& action);
/// Without the times that the stream gave them.
std::vector<Rating> undated_ratings(const Store& store);
/// A message that adds one to a count.
std::string play(std::string_view user, std::string_view item = "song");

}  // namespace cairn::test
