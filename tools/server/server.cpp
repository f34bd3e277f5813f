// Listening, and stopping.

#include "tools/server/server.hpp"

#include "tools/server/connection.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <boost/asio/bind_executor.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <boost/url/authority_view.hpp>

#include <algorithm>
#include <cstdlib>
#include <system_error>
#include <thread>
#include <vector>

namespace cairn::server {
namespace {

using asio::ip::tcp;
using boost::system::error_code;

constexpr std::chrono::milliseconds sweep_period{100};

tcp::endpoint endpoint_of(const Options& options) {
  const auto authority = boost::urls::parse_authority(options.listen);
  error_code fault;
  if (authority && !authority->port().empty() &&
      authority->port() == std::to_string(authority->port_number())) {
    const std::string host = authority->host_address();
    const auto address = asio::ip::make_address(host == "localhost" ? "127.0.0.1" : host, fault);
    if (!fault && !address.is_loopback() && options.token.empty()) {
      wire::refuse(
          fmt::format("{} can be reached from other machines, so it needs a bearer token: set "
                      "CAIRN_TOKEN or give --token-file",
                      options.listen));
    }
    if (!fault) return {address, authority->port_number()};
  }
  wire::refuse(fmt::format(R"(expected an address and port such as 127.0.0.1:7416, not "{}")",
                           options.listen));
}

// The usual soft limit of 1,024 files would leave little room for clients.
void allow_many_files() {
  rlimit files = {};
  ::getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
}

struct ConnectionLimits {
  std::size_t served;
  /// Those beyond `served` are accepted only to be told that the server is full.
  std::size_t accepted;
};

// Clients never get more than five eighths of the descriptors, so the store can always open files.
ConnectionLimits connection_limits(const Options& options) {
  rlimit files = {};
  ::getrlimit(RLIMIT_NOFILE, &files);
  const std::size_t served = std::min<std::size_t>(options.max_connections, files.rlim_cur / 2);
  return {served, served + std::min<std::size_t>(served, files.rlim_cur / 8)};
}

// Returns once the loop has no more work.
void run_on_threads(asio::io_context& loop, std::size_t count, const Options& options) {
  std::vector<std::jthread> others;
  others.reserve(count);
  try {
    while (others.size() + 1 < count) others.emplace_back([&] { loop.run(); });
  } catch (const std::system_error&) {
    options.note(fmt::format("the system allows only {} of {} threads", others.size() + 1, count));
  }
  loop.run();
}

class Listener {
 public:
  Listener(asio::io_context& loop, const Options& options)
      : loop_(&loop), options_(&options), connections_(options.idle), strand_(loop.get_executor()) {
    const tcp::endpoint endpoint = endpoint_of(options);
    try {
      acceptor_ = tcp::acceptor(strand_, endpoint);
    } catch (const boost::system::system_error& error) {
      throw Error(ErrorKind::io,
                  fmt::format("cannot listen on {}: {}", options.listen, error.code().message()));
    }
  }

  [[nodiscard]] const OpenConnections& connections() const { return connections_; }

  /// Keeps the loop busy until `stopping` and the last connection has closed.
  void start(Service& service, std::function<bool()> stopping) {
    service_ = &service;
    stopping_ = std::move(stopping);
    const tcp::endpoint bound = acceptor_.local_endpoint();
    const std::string host = bound.address().to_string();
    options_->note(fmt::format("listening on http://{}:{}",
                               bound.address().is_v6() ? '[' + host + ']' : host, bound.port()));
    tick();
    if (limits_.served < options_->max_connections) {
      options_->note(fmt::format("the limit on open files leaves room for only {} connections",
                                 limits_.served));
    }
  }

 private:
  // At its limit, or out of descriptors, it leaves clients in the backlog until the next tick.
  void accept() {
    accepting_ = acceptor_.is_open() && connections_.size() < limits_.accepted;
    if (!accepting_) return;
    acceptor_.async_accept(loop_->get_executor(), [this](const error_code& fault, Socket socket) {
      accepting_ = false;
      if (fault) return;
      start_connection(std::move(socket), *service_, connections_, *options_, limits_.served);
      accept();
    });
  }

  void tick() {
    if (acceptor_.is_open() && stopping_()) {
      acceptor_.close();
      connections_.drain();
      give_up_ = OpenConnections::Clock::now() + options_->idle;
    }
    // A compaction cannot be interrupted, and all that was acknowledged is on disk.
    if (OpenConnections::Clock::now() > give_up_) {
      options_->note("stopping without the requests that are still running");
      std::_Exit(EXIT_FAILURE);
    }
    limits_ = connection_limits(*options_);
    const bool was_full = !accepting_;
    if (was_full) accept();
    connections_.sweep(
        {.connections = was_full, .body_bytes = service_->quotas().body_bytes.waiting() > 0});
    if (!accepting_ && connections_.draining() && connections_.size() == 0) return;
    timer_.expires_after(sweep_period);
    timer_.async_wait([this](const error_code&) { tick(); });
  }

  asio::io_context* loop_;
  const Options* options_;
  OpenConnections connections_;
  asio::strand<Executor> strand_;
  tcp::acceptor acceptor_{strand_};
  asio::steady_timer timer_{strand_};
  Service* service_ = nullptr;
  std::function<bool()> stopping_;
  ConnectionLimits limits_ = {};
  bool accepting_ = false;
  OpenConnections::Clock::time_point give_up_ = OpenConnections::Clock::time_point::max();
};

}  // namespace

void serve(Store& store, const Options& options, const std::stop_token& stop) {
  allow_many_files();
  asio::io_context loop;
  Listener listener(loop, options);
  Service service(store, options, listener.connections());
  listener.start(service, [&] { return stop.stop_requested() || service.writes().fault(); });
  run_on_threads(loop, service.quotas().loop_threads(), options);
  // The store's thread may still be handing its last answer to the loop. This queues behind it.
  store.write({});
  if (const auto fault = service.writes().fault()) std::rethrow_exception(fault);
}

}  // namespace cairn::server
