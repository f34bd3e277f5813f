#pragma once

#include "tests/tools/server/daemon.hpp"
#include "tools/replica/connection.hpp"

#include <map>

namespace cairn::test {

/// Real servers with JetStream, on loopback. More than one make a cluster, named s0, s1 and so on.
class NatsServers {
 public:
  explicit NatsServers(std::size_t count, const std::string& more_config = {});

  [[nodiscard]] std::string url(std::size_t server) const;
  [[nodiscard]] std::string urls() const;
  /// With the ports and files that it had before.
  void start(std::size_t server);
  void kill(std::size_t server) { daemons_[server].reset(); }

 private:
  TempFolder folder_;
  std::vector<int> ports_;  // For each server, one for clients and one for the cluster.
  std::vector<std::unique_ptr<Daemon>> daemons_;
};

/// Uses the stream CAIRN through NATS alone, as an application or an operator would.
class Application {
 public:
  explicit Application(const std::string& urls) : connection_(urls) {}

  /// Returns the message's sequence.
  std::uint64_t publish(const std::string& body,
                        const std::map<std::string, std::string>& headers = {}) const;
  /// Calls $JS.API.`api` until that succeeds, and returns the answer.
  std::string ask(const std::string& api, const std::string& json = {}) const;
  /// `settings` are further JSON members, each after a comma.
  void create_stream(const std::string& settings = {}) const;
  /// Returns a call that waits for the id of each message sent from now on, repeats included.
  [[nodiscard]] std::function<std::string()> overhear_ids() const;

 private:
  replica::Connection connection_;
};

/// Whether `text` holds `words`. If not, it is shown with the test's failure.
bool says(const std::string& text, std::string_view words);

}  // namespace cairn::test
