#include "tests/tools/server/client.hpp"

#include <fmt/format.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/json/parse.hpp>

namespace cairn::test {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;

std::vector<std::string> serve_command(const std::filesystem::path& store,
                                       const std::vector<std::string>& flags) {
  std::vector<std::string> command = {CAIRN_BINARY, "serve", store, "--listen", "127.0.0.1:0"};
  command.insert(command.end(), flags.begin(), flags.end());
  return command;
}

}  // namespace

boost::json::value Reply::json() const { return boost::json::parse(body); }

struct Client::Parts {
  asio::io_context loop;
  asio::ip::tcp::socket socket{loop};
  boost::beast::flat_buffer received;
  boost::system::error_code fault;
};

Client::Client(std::uint16_t port) : parts_(std::make_unique<Parts>()) {
  parts_->socket.connect({asio::ip::address_v4::loopback(), port}, parts_->fault);
}
Client::Client(Client&&) noexcept = default;
Client::~Client() = default;

std::string Client::request(const std::string& method, const std::string& target,
                            const std::string& body, Headers headers) {
  headers.emplace("Host", "localhost");
  if (!body.empty()) {
    headers.emplace("Content-Type", "application/json");
    headers.emplace("Content-Length", std::to_string(body.size()));
  }
  std::string text = fmt::format("{} {} HTTP/1.1\r\n", method, target);
  for (const auto& [name, value] : headers) text += fmt::format("{}: {}\r\n", name, value);
  return text + "\r\n" + body;
}

void Client::send(const std::string& bytes) {
  asio::write(parts_->socket, asio::buffer(bytes), parts_->fault);
}

Reply Client::receive() {
  http::response<http::string_body> response;
  http::read(parts_->socket, parts_->received, response, parts_->fault);
  if (parts_->fault) return {};
  Reply reply{response.result_int(), std::move(response.body()), {}};
  for (const auto& field : response) reply.headers.emplace(field.name_string(), field.value());
  return reply;
}

bool Client::has_reply() const { return parts_->socket.available(parts_->fault) > 0; }

Reply Client::call(const std::string& method, const std::string& target, const std::string& body,
                   const Headers& headers) {
  send(request(method, target, body, headers));
  return receive();
}

Server::Server(const std::filesystem::path& store, const std::vector<std::string>& flags)
    : Daemon(serve_command(store, flags)),
      port_(static_cast<std::uint16_t>(std::stoi(wait_for("listening on http://127.0.0.1:")))) {}

double Server::metric(const std::string& name) const {
  const std::string text = get("/metrics").body;
  const std::size_t at = text.find('\n' + name + ' ');
  return at == std::string::npos ? -1 : std::stod(text.substr(at + name.size() + 2));
}

}  // namespace cairn::test
