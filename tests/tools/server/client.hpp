#pragma once

#include "tests/tools/server/daemon.hpp"

#include <boost/json/value.hpp>

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace cairn::test {

using Headers = std::map<std::string, std::string>;

struct Reply {
  unsigned status = 0;  ///< 0 if the connection failed or closed first.
  std::string body;
  Headers headers;

  [[nodiscard]] boost::json::value json() const;
};

/// One connection to a port on loopback. It asserts nothing, so any thread may have one.
class Client {
 public:
  explicit Client(std::uint16_t port);
  Client(Client&&) noexcept;
  ~Client();

  /// Has a Host and, with a body, a JSON Content-Type, unless `headers` gives its own.
  static std::string request(const std::string& method, const std::string& target,
                             const std::string& body = {}, Headers headers = {});

  void send(const std::string& bytes);
  Reply receive();
  [[nodiscard]] bool has_reply() const;
  Reply call(const std::string& method, const std::string& target, const std::string& body = {},
             const Headers& headers = {});

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// A running `cairn serve`, on a free port. Each call has a connection of its own.
class Server : public Daemon {
 public:
  explicit Server(const std::filesystem::path& store, const std::vector<std::string>& flags = {});

  [[nodiscard]] std::uint16_t port() const { return port_; }
  Reply call(const std::string& method, const std::string& target, const std::string& body = {},
             const Headers& headers = {}) const {
    return Client(port_).call(method, target, body, headers);
  }
  [[nodiscard]] Reply get(const std::string& target) const { return call("GET", target); }
  Reply post(const std::string& target, const std::string& body) const {
    return call("POST", target, body);
  }
  /// A sample of /metrics, by its name and any labels. -1 if there is none.
  [[nodiscard]] double metric(const std::string& name) const;

 private:
  std::uint16_t port_;
};

}  // namespace cairn::test
