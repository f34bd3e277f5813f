#pragma once

#include "tools/server/open_connections.hpp"
#include "tools/server/service.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

namespace cairn::server {

namespace asio = boost::asio;
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<asio::ip::tcp, Executor>;

/// Answers the socket's requests, one at a time, until either side is done. If the connections
/// now number more than `most_served`, it only tells the client so.
void start_connection(Socket socket, Service& service, OpenConnections& connections,
                      const Options& options, std::size_t most_served);

}  // namespace cairn::server
