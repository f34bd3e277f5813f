// The only file that includes Beast.

#include "tools/server/connection.hpp"

#include "tools/server/guard.hpp"
#include "tools/server/runners.hpp"

#include <fmt/format.h>
#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include <memory>

namespace cairn::server {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;
using boost::system::error_code;
using Parser = http::request_parser<http::string_body>;
using Phase = OpenConnections::Phase;
template <class Result>
using Task = asio::awaitable<Result, Executor>;
constexpr asio::use_awaitable_t<Executor> awaited;

// Room for a path with two ids of the greatest length, every byte escaped.
constexpr std::uint32_t max_header_bytes = 32U << 10U;
constexpr std::size_t read_bytes = 16U << 10U;

Request request_of(const Parser& parser) {
  const auto& message = parser.get();
  return {.method = message.method_string(),
          .target = message.target(),
          .host = message[http::field::host],
          .origin = message[http::field::origin],
          .fetch_site = message["Sec-Fetch-Site"],
          .authorization = message[http::field::authorization],
          .content_type = message[http::field::content_type],
          .has_body = parser.chunked() || parser.content_length().value_or(0) > 0,
          .body = message.body()};
}

[[noreturn]] void refuse_message(const error_code& fault, const Options& options) {
  if (fault == http::error::body_limit) {
    throw Refusal(Status::too_large,
                  fmt::format("the body is over the limit of {} bytes", options.max_body_bytes));
  }
  if (fault == http::error::header_limit || fault == http::error::buffer_overflow) {
    throw Refusal(Status::headers_too_large,
                  fmt::format("the header is over the limit of {} bytes", max_header_bytes));
  }
  throw Refusal(Status::bad_request, "not HTTP/1.1: " + fault.message());
}

// No co_await stands in a condition: g++ 12.2 miscompiles some that do.
class Connection {
 public:
  Connection(Socket socket, Service& service, OpenConnections& connections, const Options& options)
      : socket_(std::move(socket)),
        entry_(connections, socket_.native_handle()),
        service_(&service),
        connections_(&connections),
        options_(&options),
        is_surplus_(connections.size() > options.max_connections) {}

  static Task<void> run(std::unique_ptr<Connection> self) {
    self->socket_.set_option(asio::ip::tcp::no_delay(true));
    self->socket_.non_blocking(true);
    std::exception_ptr fault;
    try {
      for (bool is_open = true; is_open;) is_open = co_await self->exchange();
    } catch (const Refusal&) {
      fault = std::current_exception();
    }
    if (fault) co_await self->turn_away(response_to(fault));
  }

 private:
  /// Returns whether the connection stays open. A Refusal leaves the request part read.
  Task<bool> exchange() {
    if (is_surplus_) {
      throw Refusal(Status::unavailable, fmt::format("the server is at its limit of {} connections",
                                                     options_->max_connections));
    }
    entry_.begin(Phase::idle);
    bool has_request = received_.size() > 0;
    if (!has_request) has_request = co_await receive();
    if (!has_request) co_return false;
    entry_.begin(Phase::reading);
    Parser parser;
    parser.header_limit(max_header_bytes);
    parser.body_limit(options_->max_body_bytes);
    while (!parser.is_header_done()) {
      if (!parse(parser)) co_await receive_rest();
    }
    guard(request_of(parser), options_->token);
    if (beast::iequals(parser.get()[http::field::expect], "100-continue")) {
      co_await send("HTTP/1.1 100 Continue\r\n\r\n");
    }
    while (!parser.is_done()) {
      if (!parse(parser)) co_await receive_rest();
    }

    entry_.begin(Phase::answering);
    Outcome outcome = answer(parser);
    if (const Later* const later = std::get_if<Later>(&outcome)) outcome = co_await wait(*later);
    const bool stays_open = parser.keep_alive() && !connections_->draining();
    co_await send(
        frame(std::get<Response>(outcome), stays_open, parser.get().method() != http::verb::head));
    co_return stays_open;
  }

  /// Returns whether it got any further.
  bool parse(Parser& parser) {
    if (received_.size() == 0) return false;
    error_code fault;
    const std::size_t used = parser.put(received_.data(), fault);
    received_.consume(used);
    if (fault && fault != http::error::need_more) refuse_message(fault, *options_);
    // Beast sets no limit on the line that opens a chunk.
    if (fault && received_.size() > max_header_bytes) {
      refuse_message(http::error::header_limit, *options_);
    }
    return !fault;
  }

  Outcome answer(const Parser& parser) {
    const Runners::Away away;
    return service_->answer(request_of(parser));
  }

  Task<Response> wait(const Later& later) {
    const auto start = [&](auto handler) {
      // A Reply must be copyable, and Asio's handlers are not.
      auto shared = std::make_shared<decltype(handler)>(std::move(handler));
      const Runners::Away away;
      later([shared, executor = socket_.get_executor()](Response response) {
        asio::post(executor, [resume = std::move(*shared), result = std::move(response)]() mutable {
          resume(std::move(result));
        });
      });
    };
    co_return co_await asio::async_initiate<decltype(awaited), void(Response)>(start, awaited);
  }

  Task<bool> receive() {
    const auto [fault, size] =
        co_await socket_.async_read_some(received_.prepare(read_bytes), asio::as_tuple(awaited));
    received_.commit(size);
    co_return !fault && !entry_.expired();
  }

  Task<void> receive_rest() {
    const bool has_more = co_await receive();
    if (has_more) co_return;
    throw entry_.expired() ? Refusal(Status::timeout, "the request took too long to arrive")
                           : Refusal(Status::bad_request, "the request was cut short");
  }

  static std::string frame(const Response& response, bool stays_open, bool with_body = true) {
    const auto status = static_cast<unsigned>(response.status);
    return fmt::format(
        "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nConnection: {}\r\n"
        "X-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\n{}\r\n{}",
        status, std::string_view(http::obsolete_reason(http::int_to_status(status))),
        response.content_type, response.body.size(), stays_open ? "keep-alive" : "close",
        response.headers, with_body ? std::string_view(response.body) : "");
  }

  // Most answers fit the socket's buffer, and so need no trip through the event loop.
  Task<void> send(std::string bytes) {
    error_code would_block;
    const std::size_t sent = socket_.write_some(asio::buffer(bytes), would_block);
    if (sent == bytes.size()) co_return;
    entry_.begin(Phase::writing);
    co_await asio::async_write(socket_, asio::buffer(bytes) + sent, awaited);
  }

  // Closing with bytes unread would reset the connection, and the client might miss the reason.
  Task<void> turn_away(Response response) {
    service_->count_unrouted(response.status);
    co_await send(frame(response, false));
    socket_.shutdown(Socket::shutdown_send);
    entry_.begin(Phase::closing);
    for (bool has_more = true; has_more; received_.clear()) has_more = co_await receive();
  }

  Socket socket_;
  OpenConnections::Entry entry_;
  Service* service_;
  const OpenConnections* connections_;
  const Options* options_;
  bool is_surplus_;
  beast::flat_buffer received_;
};

}  // namespace

// A socket's fault ends its coroutine and nothing else.
void start_connection(Socket socket, Service& service, OpenConnections& connections,
                      const Options& options) {
  const Executor executor = socket.get_executor();
  auto connection = std::make_unique<Connection>(std::move(socket), service, connections, options);
  asio::co_spawn(executor, Connection::run(std::move(connection)), asio::detached);
}

}  // namespace cairn::server
