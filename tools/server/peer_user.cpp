// TCP has no SO_PEERCRED, so this asks for the client's socket by its addresses: see sock_diag(7).

#include "tools/server/peer_user.hpp"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

namespace cairn::server {
namespace {

using boost::asio::ip::tcp;

void copy_address(const tcp::endpoint& endpoint, void* into) {
  const auto copy = [&](const auto& bytes) { std::memcpy(into, bytes.data(), bytes.size()); };
  const auto address = endpoint.address();
  address.is_v4() ? copy(address.to_v4().to_bytes()) : copy(address.to_v6().to_bytes());
}

}  // namespace

std::optional<uid_t> peer_user(const tcp::endpoint& client, const tcp::endpoint& server) {
  struct {
    nlmsghdr header;
    inet_diag_req_v2 request;
  } question = {};
  question.header.nlmsg_len = sizeof(question);
  question.header.nlmsg_type = SOCK_DIAG_BY_FAMILY;
  question.header.nlmsg_flags = NLM_F_REQUEST;
  question.request.sdiag_family = client.address().is_v4() ? AF_INET : AF_INET6;
  question.request.sdiag_protocol = IPPROTO_TCP;
  inet_diag_sockid& id = question.request.id;
  id.idiag_sport = htons(client.port());
  id.idiag_dport = htons(server.port());
  copy_address(client, id.idiag_src);
  copy_address(server, id.idiag_dst);
  id.idiag_cookie[0] = id.idiag_cookie[1] = INET_DIAG_NOCOOKIE;

  struct {
    nlmsghdr header;
    inet_diag_msg found;
  } answer = {};
  const int kernel = ::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
  if (kernel < 0) return {};
  const bool has_answer = ::send(kernel, &question, sizeof(question), 0) > 0 &&
                          ::recv(kernel, &answer, sizeof(answer), MSG_DONTWAIT) > 0;
  ::close(kernel);
  // A socket that has been closed has no inode, and is reported as root's.
  if (!has_answer || answer.header.nlmsg_type != SOCK_DIAG_BY_FAMILY ||
      answer.found.idiag_inode == 0 || answer.found.id.idiag_dport != id.idiag_dport) {
    return {};
  }
  return answer.found.idiag_uid;
}

}  // namespace cairn::server
