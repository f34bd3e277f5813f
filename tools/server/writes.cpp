#include "tools/server/writes.hpp"

#include "tools/server/call.hpp"
#include "tools/wire/update.hpp"

#include <boost/json/serialize.hpp>

#include <algorithm>

namespace cairn::server {
namespace {

#ifdef CAIRN_REPLICA
constexpr bool has_replicas = true;
#else
constexpr bool has_replicas = false;
#endif

Response committed(std::size_t effective) {
  return respond([&](wire::JsonWriter& json) { json.member("effective", effective); });
}

[[maybe_unused]] Response published(const replica::Receipt& receipt) {
  Response response = respond([&](wire::JsonWriter& json) {
    json.member("sequence", receipt.sequence);
    if (receipt.effective) json.member("effective", *receipt.effective);
  });
  if (!receipt.effective) response.status = Status::accepted;
  return response;
}

}  // namespace

Writes::Writes(Store& store, const Options& options) : store_(&store) {
  if (options.follow.empty()) return;
  if constexpr (has_replicas) {
    const auto on_stop = [this](std::exception_ptr fault) {
      const std::lock_guard lock(mutex_);
      fault_ = std::move(fault);
    };
    replica_ = std::make_shared<replica::Replica>(store, replica::Options{.urls = options.follow,
                                                                          .stream = options.stream,
                                                                          .note = options.note,
                                                                          .on_stop = on_stop});
  } else {
    wire::refuse("this cairn was built without replicas; install libnats and build it afresh");
  }
}

Outcome Writes::send(const boost::json::value& message, const std::string& key) {
  wire::Update update = wire::checked_update(message, *store_);
  if constexpr (has_replicas) {
    if (replica_) {
      const auto adds = [](const Batch::Change& change) {
        return change.action == Batch::Action::add;
      };
      if (!key.empty() && std::ranges::any_of(update.batch.changes(), adds)) {
        wire::refuse(
            "a replica does not remember an Idempotency-Key, so a repeated add would count twice");
      }
      return [this, text = boost::json::serialize(message)](Reply reply) {
        replica_->publish(text, [reply = std::move(reply)](const auto& fault, auto receipt) {
          reply(fault ? response_to(fault) : published(receipt));
        });
      };
    }
  }
  if (update.settings) {
    store_->save_settings(*update.settings);
    return committed(1);
  }
  if (!key.empty()) update.batch.set_key(key);
  return [this, batch = std::move(update.batch)](Reply reply) mutable {
    store_->submit(std::move(batch), [reply = std::move(reply)](const auto& fault, auto effective) {
      reply(fault ? response_to(fault) : committed(effective));
    });
  };
}

std::optional<replica::Status> Writes::status() const {
  if constexpr (has_replicas) {
    if (replica_) return replica_->status();
  }
  return {};
}

std::exception_ptr Writes::fault() const {
  const std::lock_guard lock(mutex_);
  return fault_;
}

}  // namespace cairn::server
