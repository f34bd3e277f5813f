#include "tests/tools/replica/nats.hpp"

#include "tests/support/text_files.hpp"

#include <arpa/inet.h>
#include <doctest/doctest.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <random>
#include <set>

namespace cairn::test {
namespace {

constexpr const char* changes = "cairn.CAIRN";

bool is_free(int port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<std::uint16_t>(port));
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  const int probe = ::socket(AF_INET, SOCK_STREAM, 0);
  const bool bound = ::bind(probe, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
  ::close(probe);
  return bound;
}

// Below those that Linux hands out by itself, so that none is taken while its server is down.
std::vector<int> free_ports(std::size_t count) {
  std::random_device random;
  std::set<int> ports;
  while (ports.size() < count) {
    const int port = std::uniform_int_distribution(12'000, 32'000)(random);
    if (is_free(port)) ports.insert(port);
  }
  return {ports.begin(), ports.end()};
}

// Debian puts it where only root's path looks.
std::string server_program() {
  const char* const debian = "/usr/sbin/nats-server";
  return std::filesystem::exists(debian) ? debian : "nats-server";
}

}  // namespace

NatsServers::NatsServers(std::size_t count, const std::string& more_config)
    : ports_(free_ports(2 * count)), daemons_(count) {
  std::string routes;
  for (std::size_t i = 0; i < count; ++i) {
    routes += fmt::format("nats://127.0.0.1:{}\n", ports_[(2 * i) + 1]);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const std::string name = fmt::format("s{}", i);
    std::string config =
        fmt::format("server_name: {}\nlisten: 127.0.0.1:{}\njetstream {{ store_dir: '{}' }}\n{}\n",
                    name, ports_[2 * i], (folder_ / name).string(), more_config);
    if (count > 1) {
      config += fmt::format("cluster {{ name: test, listen: 127.0.0.1:{}, routes: [{}] }}\n",
                            ports_[(2 * i) + 1], routes);
    }
    write_text(folder_ / (name + ".conf"), config);
    start(i);
  }
}

std::string NatsServers::url(std::size_t server) const {
  return fmt::format("nats://127.0.0.1:{}", ports_[2 * server]);
}

std::string NatsServers::urls() const {
  std::string list = url(0);
  for (std::size_t i = 1; i < daemons_.size(); ++i) list += "," + url(i);
  return list;
}

void NatsServers::start(std::size_t server) {
  daemons_[server] = std::make_unique<Daemon>(std::vector<std::string>{
      server_program(), "--config", folder_ / fmt::format("s{}.conf", server)});
  daemons_[server]->wait_for("Server is ready");
}

std::uint64_t Application::publish(const std::string& body,
                                   const std::map<std::string, std::string>& headers) const {
  natsMsg* made = nullptr;
  REQUIRE(natsMsg_Create(&made, changes, nullptr, body.data(), static_cast<int>(body.size())) ==
          NATS_OK);
  const replica::NatsMessage message(made);
  for (const auto& [key, value] : headers) natsMsgHeader_Set(made, key.c_str(), value.c_str());
  jsPubOptions options;
  jsPubOptions_Init(&options);
  options.MaxWait = 60'000;
  jsPubAck* answer = nullptr;
  REQUIRE(js_PublishMsg(&answer, connection_.jetstream(), made, &options, nullptr) == NATS_OK);
  return replica::Owned<jsPubAck, jsPubAck_Destroy>(answer)->Sequence;
}

std::string Application::ask(const std::string& api, const std::string& json) const {
  std::string text;
  const bool succeeded = eventually([&] {
    natsMsg* answer = nullptr;
    if (natsConnection_RequestString(&answer, connection_.get(), ("$JS.API." + api).c_str(),
                                     json.c_str(), 10'000) != NATS_OK) {
      return false;
    }
    text = replica::body_of(replica::NatsMessage(answer));
    return text.find(R"("error")") == std::string::npos;
  });
  REQUIRE_MESSAGE(succeeded, api, ": ", text);
  return text;
}

void Application::create_stream(const std::string& settings) const {
  ask("STREAM.CREATE.CAIRN",
      fmt::format(R"({{"name":"CAIRN","subjects":["{}"]{}}})", changes, settings));
}

std::function<std::string()> Application::overhear_ids() const {
  natsSubscription* made = nullptr;
  REQUIRE(natsConnection_SubscribeSync(&made, connection_.get(), changes) == NATS_OK);
  REQUIRE(natsConnection_Flush(connection_.get()) == NATS_OK);
  return [subscription = std::shared_ptr<natsSubscription>(made, natsSubscription_Destroy)] {
    natsMsg* message = nullptr;
    REQUIRE(natsSubscription_NextMsg(&message, subscription.get(), 60'000) == NATS_OK);
    return replica::header_of(replica::NatsMessage(message), replica::id_header);
  };
}

bool says(const std::string& text, std::string_view words) {
  const bool found = text.find(words) != std::string::npos;
  if (!found) MESSAGE(text);
  return found;
}

}  // namespace cairn::test
