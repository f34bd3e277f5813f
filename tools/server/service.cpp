#include "tools/server/service.hpp"

#include "tools/wire/rules.hpp"

#include <cairn/cancel.hpp>

#include <fmt/format.h>

#include <utility>

namespace cairn::server {
namespace {

bool chooses_own_rule(const Call& call) {
  wire::Members members(call.arguments);
  return wire::take_rule(members) != Rule();
}

}  // namespace

Service::Service(Store& store, const Options& options, const OpenConnections& connections)
    : store_(&store),
      options_(&options),
      connections_(&connections),
      quotas_(options),
      writes_(store, options) {}

Quota* Service::read(const Request& request, Call& call) {
  router_.read(request, call);
  if (call.route->work == Work::query) {
    return chooses_own_rule(call) ? &quotas_.custom_queries : &quotas_.plain_queries;
  }
  return call.route->work == Work::write ? &quotas_.writes : nullptr;
}

Outcome Service::answer_query(Call& call, const std::stop_token& abandoned) const {
  const auto left = options_->query_time - (Metrics::Clock::now() - call.arrived);
  try {
    if (left > left.zero() && !abandoned.stop_requested()) {
      const CancelScope scope({.timeout = left, .stop = abandoned});
      return call.route->answer(call);
    }
  } catch (const Error& fault) {
    if (fault.kind() != ErrorKind::cancelled) throw;
  }
  if (abandoned.stop_requested()) {
    return refusal(Status::abandoned, "the client closed its connection before the answer came");
  }
  return refusal(Status::unavailable,
                 fmt::format("the query was cancelled at the server's limit of {} seconds",
                             options_->query_time.count()));
}

Outcome Service::answer(Call& call, const std::stop_token& abandoned) {
  try {
    if (call.route->work == Work::query) return answer_query(call, abandoned);
    if (call.route->work != Work::upkeep) return call.route->answer(call);
    const Quota::Share turn = quotas_.upkeep.try_take(1);
    if (!turn)
      return refusal(Status::conflict, "a compact, expire or precompute is already running");
    return call.route->answer(call);
  } catch (const std::exception&) {
    return response_to(std::current_exception());
  }
}

void Service::record(const Call& call, const Response& response) {
  const auto routes = router_.routes();
  const std::size_t route =
      call.route == nullptr ? routes.size() : static_cast<std::size_t>(call.route - routes.data());
  metrics_.count(route, response.status, Metrics::Clock::now() - call.arrived);
  if (response.status == Status::internal) options_->note(response.body);
}

void Service::note_write_fault(const std::string& cause) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(last_write_fault_, cause) != cause) options_->note("writes fail: " + cause);
}

std::string Service::metrics() const {
  return metrics_.text(store_->stats(), connections_->size(), quotas_, writes_.status());
}

}  // namespace cairn::server
