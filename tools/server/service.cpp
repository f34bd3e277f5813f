#include "tools/server/service.hpp"

namespace cairn::server {

Service::Service(Store& store, const Options& options, const OpenConnections& connections)
    : store_(&store), options_(&options), connections_(&connections), writes_(store, options) {}

void Service::record(std::size_t route, const Response& response,
                     Metrics::Clock::time_point start) {
  metrics_.count(route, response.status, Metrics::Clock::now() - start);
  if (response.status == Status::internal) options_->note(response.body);
}

Outcome Service::answer(const Request& request) {
  const auto start = Metrics::Clock::now();
  std::size_t route = router_.routes().size();
  Outcome outcome;
  try {
    Call call{*this, *store_, wire::json::object(), {}};
    outcome = router_.dispatch(request, call, route);
  } catch (const std::exception&) {
    outcome = response_to(std::current_exception());
  }
  if (const Response* const response = std::get_if<Response>(&outcome)) {
    record(route, *response, start);
    return outcome;
  }
  return [this, route, start, later = std::get<Later>(std::move(outcome))](Reply reply) {
    const Reply finish = [this, route, start, reply = std::move(reply)](Response response) {
      record(route, response, start);
      reply(std::move(response));
    };
    try {
      later(finish);
    } catch (const std::exception&) {
      finish(response_to(std::current_exception()));
    }
  };
}

std::string Service::metrics() const {
  return metrics_.text(store_->stats(), connections_->size(), writes_.status());
}

std::unique_lock<std::mutex> Service::begin_upkeep() {
  std::unique_lock lock(upkeep_, std::try_to_lock);
  if (!lock) throw Refusal(Status::conflict, "a compact or precompute is already running");
  return lock;
}

}  // namespace cairn::server
