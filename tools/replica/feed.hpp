#pragma once

#include "tools/replica/connection.hpp"
#include "tools/replica/mark.hpp"

#include <vector>

namespace cairn::replica {

/// Reads a stream in order and without a gap, through a consumer that the servers drop once it is
/// unused. The store keeps the position, so nothing is acknowledged and any trouble ends the Feed.
class Feed {
 public:
  /// Starts after `sequence`. Throws Unavailable.
  Feed(const Connection& connection, const std::string& stream, std::uint64_t sequence);

  /// The messages that have arrived. Waits about a second for the first.
  [[nodiscard]] std::vector<Message> next();
  /// Whether the consumer has gone, or has passed over a message.
  [[nodiscard]] bool broken() const { return broken_; }

 private:
  void pull();
  void take(const NatsMessage& delivery, std::vector<Message>& messages);

  const Connection* connection_;
  Inbox inbox_;
  std::string pull_subject_;
  std::uint64_t sequence_;
  std::size_t awaited_ = 0;  // Of the last pull.
  bool broken_ = false;
};

}  // namespace cairn::replica
