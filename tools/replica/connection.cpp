#include "tools/replica/connection.hpp"

#include "tools/replica/replica.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <random>
#include <span>
#include <vector>

namespace cairn::replica {
namespace {

constexpr std::int64_t request_ms = 2'000;
constexpr std::int64_t ping_ms = 3'000;
constexpr std::int64_t write_ms = 5'000;
constexpr std::int64_t reconnect_ms = 250;
constexpr int unlimited = -1;

std::vector<std::string> split_urls(std::string_view urls) {
  std::vector<std::string> parts(1);
  for (const char letter : urls) {
    if (letter == ',') {
      parts.emplace_back();
    } else if (letter != ' ') {
      parts.back() += letter;
    }
  }
  for (const std::string& part : parts) {
    if (part.empty()) throw Error(ErrorKind::invalid_input, "a NATS URL is empty");
  }
  return parts;
}

Owned<natsOptions, natsOptions_Destroy> options_for(std::string_view urls) {
  const auto set = [](natsStatus status) { require(status, "use the NATS URLs"); };
  const std::vector<std::string> parts = split_urls(urls);
  std::vector<const char*> servers;
  servers.reserve(parts.size());
  for (const std::string& part : parts) servers.push_back(part.c_str());

  natsOptions* options = nullptr;
  set(natsOptions_Create(&options));
  Owned<natsOptions, natsOptions_Destroy> owned(options);
  set(natsOptions_SetServers(options, servers.data(), static_cast<int>(servers.size())));
  set(natsOptions_SetName(options, "cairn"));
  set(natsOptions_SetMaxReconnect(options, unlimited));
  set(natsOptions_SetReconnectWait(options, reconnect_ms));
  // A server that hangs, or whose machine has gone, closes no socket.
  set(natsOptions_SetPingInterval(options, ping_ms));
  set(natsOptions_SetWriteDeadline(options, write_ms));
  set(natsOptions_SetFailRequestsOnDisconnect(options, true));
  // Otherwise each message waits a millisecond for company.
  set(natsOptions_SetSendAsap(options, true));
  return owned;
}

}  // namespace

void require(natsStatus status, std::string_view doing, jsErrCode code) {
  if (status == NATS_OK) return;
  std::string_view reason = natsStatus_GetText(status);
  // Only a server's own words are passed on: those of libnats can quote a URL, and so a password.
  if (const char* const told = nats_GetLastError(nullptr); code != jsErrCode{} && told != nullptr) {
    reason = told;
    if (const auto place = reason.find("): "); place != std::string_view::npos) {
      reason.remove_prefix(place + 3);
    }
  }
  throw Unavailable(fmt::format("cannot {}: {}", doing, reason));
}

std::string_view body_of(const NatsMessage& message) {
  return {natsMsg_GetData(message.get()),
          static_cast<std::size_t>(natsMsg_GetDataLength(message.get()))};
}

std::string header_of(const NatsMessage& message, const char* key) {
  const char* value = nullptr;
  return natsMsgHeader_Get(message.get(), key, &value) == NATS_OK && value != nullptr ? value : "";
}

std::string unique_token() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

Connection::Connection(std::string_view urls) {
  natsConnection* connection = nullptr;
  require(natsConnection_Connect(&connection, options_for(urls).get()), "connect to NATS");
  connection_.reset(connection);

  jsOptions options;
  jsOptions_Init(&options);
  options.Wait = request_ms;
  jsCtx* jetstream = nullptr;
  require(natsConnection_JetStream(&jetstream, connection, &options), "use JetStream");
  jetstream_.reset(jetstream);
}

bool Connection::is_up() const {
  return natsConnection_Status(get()) == NATS_CONN_STATUS_CONNECTED;
}

bool Connection::is_closed() const { return natsConnection_IsClosed(get()); }

bool Connection::knows_several_servers() const {
  char** servers = nullptr;
  int count = 0;
  require(natsConnection_GetServers(get(), &servers, &count), "list the NATS servers");
  for (char* const server : std::span(servers, static_cast<std::size_t>(count))) std::free(server);
  std::free(static_cast<void*>(servers));
  return count > 1;
}

std::int64_t Connection::max_payload() const { return natsConnection_GetMaxPayload(get()); }

void Connection::close() const { natsConnection_Close(get()); }

Inbox::Inbox(const Connection& connection) : prefix_("_INBOX." + unique_token() + ".") {
  natsSubscription* subscription = nullptr;
  require(natsConnection_SubscribeSync(&subscription, connection.get(), subject("*").c_str()),
          "subscribe");
  subscription_.reset(subscription);
  // Whoever asks for replies bounds them.
  require(natsSubscription_SetPendingLimits(subscription, unlimited, unlimited), "subscribe");
}

std::string Inbox::subject(std::string_view token) const { return prefix_ + std::string(token); }

NatsMessage Inbox::receive(std::chrono::milliseconds patience) const {
  natsMsg* message = nullptr;
  const natsStatus status =
      natsSubscription_NextMsg(&message, subscription_.get(), patience.count());
  return NatsMessage(status == NATS_OK ? message : nullptr);
}

bool Inbox::has_more() const {
  std::uint64_t queued = 0;
  return natsSubscription_QueuedMsgs(subscription_.get(), &queued) == NATS_OK && queued > 0;
}

}  // namespace cairn::replica
