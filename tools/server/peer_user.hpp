#pragma once

#include <sys/types.h>
#include <boost/asio/ip/tcp.hpp>

#include <optional>

namespace cairn::server {

/// The user who opened the client's end of a connection within this machine, as the kernel reports
/// it. Absent if that end is elsewhere or has been closed.
std::optional<uid_t> peer_user(const boost::asio::ip::tcp::endpoint& client,
                               const boost::asio::ip::tcp::endpoint& server);

}  // namespace cairn::server
