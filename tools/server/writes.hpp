#pragma once

#include "tools/replica/replica.hpp"
#include "tools/server/http.hpp"
#include "tools/server/server.hpp"

#include <boost/json/fwd.hpp>

#include <memory>
#include <mutex>
#include <optional>

namespace cairn::server {

/// Where writes go: to the store or, on a replica, to the stream that it follows.
class Writes {
 public:
  Writes(Store& store, const Options& options);

  /// Takes a message that wire::read_update reads. The answer waits until it is on disk.
  /// Unless `key` is empty, a repeat of the message under it changes nothing.
  Outcome send(const boost::json::value& message, const std::string& key);
  /// Set on a replica.
  [[nodiscard]] std::optional<replica::Status> status() const;
  /// Why a replica has stopped following, if it has.
  [[nodiscard]] std::exception_ptr fault() const;

 private:
  Store* store_;
  mutable std::mutex mutex_;
  std::exception_ptr fault_;
  std::shared_ptr<replica::Replica> replica_;
};

}  // namespace cairn::server
