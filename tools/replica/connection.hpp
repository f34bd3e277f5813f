#pragma once

#include <nats/nats.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace cairn::replica {

template <auto destroy>
struct Destroyer {
  void operator()(auto* object) const { destroy(object); }
};

/// Owns an object of libnats.
template <class Object, auto destroy>
using Owned = std::unique_ptr<Object, Destroyer<destroy>>;

using NatsMessage = Owned<natsMsg, natsMsg_Destroy>;

/// The header by which a stream knows a message that it already has.
inline constexpr const char* id_header = "Nats-Msg-Id";

/// Throws Unavailable unless the call succeeded. `code` is what a JetStream call gave, if any.
void require(natsStatus status, std::string_view doing, jsErrCode code = {});

[[nodiscard]] std::string_view body_of(const NatsMessage& message);
/// Empty if there is none.
[[nodiscard]] std::string header_of(const NatsMessage& message, const char* key);

/// A connection to NATS that comes back by itself. Safe to share between threads.
class Connection {
 public:
  /// Throws Unavailable if none of the servers, separated by commas, accepts it.
  explicit Connection(std::string_view urls);

  [[nodiscard]] natsConnection* get() const { return connection_.get(); }
  [[nodiscard]] jsCtx* jetstream() const { return jetstream_.get(); }
  [[nodiscard]] bool is_up() const;
  /// Whether it will not come back: it was closed, or its credentials no longer work.
  [[nodiscard]] bool is_closed() const;
  [[nodiscard]] bool knows_several_servers() const;
  [[nodiscard]] std::int64_t max_payload() const;
  /// Ends every wait on it.
  void close() const;

 private:
  Owned<natsConnection, natsConnection_Destroy> connection_;
  Owned<jsCtx, jsCtx_Destroy> jetstream_;
};

/// Receives the replies sent to subjects of its own.
class Inbox {
 public:
  explicit Inbox(const Connection& connection);

  /// A reply subject, told from the others by `token`.
  [[nodiscard]] std::string subject(std::string_view token) const;
  /// Null if nothing came in time, or the connection is closed.
  [[nodiscard]] NatsMessage receive(std::chrono::milliseconds patience) const;
  [[nodiscard]] bool has_more() const;

 private:
  std::string prefix_;
  Owned<natsSubscription, natsSubscription_Destroy> subscription_;
};

/// Letters and digits that no other call gives, in any process.
[[nodiscard]] std::string unique_token();

}  // namespace cairn::replica
