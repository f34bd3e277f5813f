// Listening, and stopping.

#include "tools/server/server.hpp"

#include "tools/server/connection.hpp"
#include "tools/server/runners.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <boost/asio/bind_executor.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <boost/url/authority_view.hpp>

#include <cstdlib>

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

// The usual soft limit of 1,024 files would let clients starve the store of its own.
void allow_many_files() {
  rlimit files = {};
  ::getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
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
  }

 private:
  // Those over the limit are told so. Past twice the limit, or out of files, it waits for a tick.
  void accept() {
    accepting_ = acceptor_.is_open() && connections_.size() <= 2 * options_->max_connections;
    if (!accepting_) return;
    acceptor_.async_accept(loop_->get_executor(), [this](const error_code& fault, Socket socket) {
      accepting_ = false;
      if (fault) return;
      start_connection(std::move(socket), *service_, connections_, *options_);
      accept();
    });
  }

  void tick() {
    if (acceptor_.is_open() && stopping_()) {
      acceptor_.close();
      connections_.drain();
      give_up_ = OpenConnections::Clock::now() + options_->idle;
    }
    // A query cannot be interrupted, and all that was acknowledged is on disk.
    if (OpenConnections::Clock::now() > give_up_) {
      options_->note("stopping without the requests that are still running");
      std::_Exit(EXIT_FAILURE);
    }
    if (!accepting_) accept();
    connections_.sweep();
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
  Runners(options.threads, [&] { return loop.run_one() > 0; }).run();
  // The store's thread may still be handing its last answer to the loop. This queues behind it.
  store.write({});
  if (const auto fault = service.writes().fault()) std::rethrow_exception(fault);
}

}  // namespace cairn::server
