// The only file that includes Beast.

#include "tools/server/connection.hpp"

#include "tools/server/guard.hpp"
#include "tools/server/peer_user.hpp"
#include "tools/server/target.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>
#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include <algorithm>
#include <ctime>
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
  const RequestTarget target = split_target(message.target());
  return {.method = message.method_string(),
          .path_and_query = target.path_and_query,
          .host = target.host.empty() ? std::string_view(message[http::field::host]) : target.host,
          .origin = message[http::field::origin],
          .fetch_site = message["Sec-Fetch-Site"],
          .user_agent = message[http::field::user_agent],
          .authorization = message[http::field::authorization],
          .content_type = message[http::field::content_type],
          .content_encoding = message[http::field::content_encoding],
          .idempotency_key = message["Idempotency-Key"],
          .has_body = parser.chunked() || parser.content_length().value_or(0) > 0,
          .body = message.body()};
}

void check_header(const Parser& parser) {
  constexpr unsigned http_1_1 = 11;
  const auto& message = parser.get();
  const std::size_t hosts = message.count(http::field::host);
  if (hosts > 1 || (hosts == 0 && message.version() >= http_1_1)) {
    throw Refusal(Status::bad_request, "an HTTP/1.1 request needs exactly one Host header");
  }
  const auto coding = message[http::field::transfer_encoding];
  if (!coding.empty() && !beast::iequals(coding, "chunked")) {
    throw Refusal(Status::not_implemented, "the only Transfer-Encoding is chunked");
  }
}

std::string_view date_now() {
  thread_local std::time_t second = 0;
  thread_local std::string text;
  if (const std::time_t now = std::time(nullptr); now != second) {
    second = now;
    text = fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(now));
  }
  return text;
}

std::string frame(const Response& response, bool stays_open, bool with_body = true) {
  const auto status = static_cast<unsigned>(response.status);
  return fmt::format(
      "HTTP/1.1 {} {}\r\nDate: {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nConnection: {}\r\n"
      "X-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\n{}\r\n{}",
      status, std::string_view(http::obsolete_reason(http::int_to_status(status))), date_now(),
      response.content_type, response.body.size(), stays_open ? "keep-alive" : "close",
      response.headers, with_body ? std::string_view(response.body) : "");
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
  Connection(Socket socket, Service& service, OpenConnections& connections, const Options& options,
             std::size_t most_served)
      : socket_(std::move(socket)),
        entry_(connections, socket_.native_handle()),
        service_(&service),
        connections_(&connections),
        options_(&options),
        most_served_(most_served),
        is_surplus_(connections.size() > most_served) {}

  static Task<void> run(std::unique_ptr<Connection> self) {
    self->socket_.set_option(asio::ip::tcp::no_delay(true));
    self->socket_.non_blocking(true);
    self->identify_client();
    std::exception_ptr fault;
    try {
      for (bool is_open = true; is_open;) is_open = co_await self->exchange();
    } catch (const Refusal&) {
      fault = std::current_exception();
    }
    if (fault) co_await self->turn_away(response_to(fault));
  }

 private:
  void identify_client() {
    if (is_surplus_ || !options_->token.empty() || options_->any_user) return;
    const auto user = peer_user(socket_.remote_endpoint(), socket_.local_endpoint());
    is_own_user_ = user == 0U || user == ::geteuid();
  }

  /// Returns whether the connection stays open. A Refusal leaves the request part read.
  Task<bool> exchange() {
    if (is_surplus_) {
      throw Refusal(Status::unavailable,
                    fmt::format("the server is at its limit of {} connections", most_served_));
    }
    entry_.begin(Phase::idle);
    while (!has_request()) {
      const bool has_more = co_await receive();
      if (!has_more) co_return false;
    }
    entry_.begin(Phase::reading);
    Parser parser;
    parser.header_limit(max_header_bytes);
    parser.body_limit(options_->max_body_bytes);
    while (!parser.is_header_done()) {
      if (!parse(parser)) co_await receive_rest();
    }
    check_header(parser);
    guard(request_of(parser), *options_, is_own_user_);
    if (beast::iequals(parser.get()[http::field::expect], "100-continue")) {
      co_await send("HTTP/1.1 100 Continue\r\n\r\n");
    }
    Quota::Share body_bytes;
    while (!parser.is_done()) {
      // While it waits here nothing is read, so TCP holds the client back.
      if (!body_bytes && parser.get().body().size() > Quotas::small_body_bytes) {
        entry_.begin(Phase::answering);
        body_bytes = co_await take(service_->quotas().body_bytes,
                                   parser.content_length().value_or(options_->max_body_bytes));
        entry_.begin(Phase::reading_large_body);
      }
      if (!parse(parser)) co_await receive_rest();
    }

    entry_.begin(Phase::answering);
    const Response response = co_await answer(parser);
    body_bytes.reset();
    const bool stays_open = parser.keep_alive() && !connections_->draining();
    co_await send(frame(response, stays_open, parser.get().method() != http::verb::head));
    co_return stays_open;
  }

  /// Skips the empty lines that may come before a request, and returns whether anything is left.
  bool has_request() {
    const std::string_view bytes(static_cast<const char*>(received_.data().data()),
                                 received_.size());
    received_.consume(std::min(bytes.find_first_not_of("\r\n"), bytes.size()));
    return received_.size() > 0;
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

  Task<Response> answer(Parser& parser) {
    Call call = service_->new_call();
    Outcome outcome;
    try {
      Quota* const threads = service_->read(request_of(parser), call);
      std::string().swap(parser.get().body());
      Quota::Share thread = threads == nullptr ? nullptr : threads->try_take(1);
      if (threads != nullptr && !thread) thread = co_await take(*threads, 1);
      outcome = service_->answer(call, entry_.abandoned());
      call.elements = nullptr;
      if (Later* const later = std::get_if<Later>(&outcome)) {
        outcome = co_await finish(std::move(*later), thread);
      }
    } catch (const std::exception&) {
      outcome = response_to(std::current_exception());
    }
    service_->record(call, std::get<Response>(outcome));
    co_return std::get<Response>(std::move(outcome));
  }

  /// Turns one of Asio's handlers into a function that can be copied, and called from any thread.
  template <class Result>
  std::function<void(Result)> resumer(auto handler) {
    auto shared = std::make_shared<decltype(handler)>(std::move(handler));
    return [shared, executor = socket_.get_executor()](Result given) {
      asio::post(executor, [resume = std::move(*shared), result = std::move(given)]() mutable {
        resume(std::move(result));
      });
    };
  }

  Task<Quota::Share> take(Quota& quota, std::size_t amount) {
    const auto start = [&](auto handler) {
      quota.take(amount, resumer<Quota::Share>(std::move(handler)));
    };
    co_return co_await asio::async_initiate<decltype(awaited), void(Quota::Share)>(start, awaited);
  }

  /// Starting the work may block, so `thread` is held for that long, but not for the wait after it.
  Task<Response> finish(Later later, Quota::Share& thread) {
    const auto start = [&](auto handler) {
      // The reply can resume the coroutine, and free its frame, before the work has returned.
      const Quota::Share held = std::move(thread);
      const Later work = std::move(later);
      const Reply reply = resumer<Response>(std::move(handler));
      try {
        work(reply);
      } catch (const std::exception&) {
        reply(response_to(std::current_exception()));
      }
    };
    co_return co_await asio::async_initiate<decltype(awaited), void(Response)>(start, awaited);
  }

  Task<bool> receive() {
    const auto [fault, size] =
        co_await socket_.async_read_some(received_.prepare(read_bytes), asio::as_tuple(awaited));
    received_.commit(size);
    entry_.note_bytes_received();
    co_return !fault && !entry_.expired();
  }

  Task<void> receive_rest() {
    const bool has_more = co_await receive();
    if (has_more) co_return;
    throw entry_.expired() ? Refusal(Status::timeout, "the request took too long to arrive")
                           : Refusal(Status::bad_request, "the request was cut short");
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
    service_->record(service_->new_call(), response);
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
  std::size_t most_served_;
  bool is_surplus_;
  bool is_own_user_ = false;
  beast::flat_buffer received_;
};

}  // namespace

// A socket's fault ends its coroutine and nothing else.
void start_connection(Socket socket, Service& service, OpenConnections& connections,
                      const Options& options, std::size_t most_served) {
  const Executor executor = socket.get_executor();
  auto connection =
      std::make_unique<Connection>(std::move(socket), service, connections, options, most_served);
  asio::co_spawn(executor, Connection::run(std::move(connection)), asio::detached);
}

}  // namespace cairn::server
