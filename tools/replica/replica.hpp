#pragma once

#include <cairn/store.hpp>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cairn::replica {

struct Options {
  std::string urls;  ///< Of NATS servers, separated by commas.
  std::string stream = "CAIRN";
  /// Learns, from any thread, what an operator should know, such as that a message was set aside.
  std::function<void(std::string_view message)> note;
  /// Learns, once, that the replica can follow no further.
  std::function<void(std::exception_ptr fault)> on_stop;
};

/// The stream did not confirm a write in time. It may still have taken it.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Receipt {
  std::uint64_t sequence = 0;  ///< The write's place in the stream.
  /// How many of its changes had an effect. Absent if this replica is too far behind to know yet.
  std::optional<std::size_t> effective;
};

struct Status {
  std::uint64_t position = 0;   ///< The last sequence applied.
  std::uint64_t lag = 0;        ///< Messages known to be in the stream beyond it.
  std::uint64_t set_aside = 0;  ///< Since this process started.
  bool connected = false;
};

/// Keeps a store level with a JetStream stream of wire::Update messages, until it is destroyed.
class Replica {
 public:
  using Done = std::function<void(std::exception_ptr fault, Receipt receipt)>;

  /// Throws if the stream cannot be reached, or no longer holds the store's position.
  Replica(Store& store, Options options);
  Replica(const Replica&) = delete;
  Replica& operator=(const Replica&) = delete;
  ~Replica();

  /// Returns at once. `done` runs once, on any thread, when the stream has the message and this
  /// replica has applied it or has had a short while to.
  void publish(std::string message, Done done);
  [[nodiscard]] Status status() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace cairn::replica
