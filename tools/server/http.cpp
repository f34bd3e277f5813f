#include "tools/server/http.hpp"

#include "tools/replica/replica.hpp"
#include "tools/server/advice.hpp"
#include "tools/wire/json_writer.hpp"

#include <cairn/error.hpp>

namespace cairn::server {
namespace {

Response error(Status status, std::string_view message, std::string headers = {}) {
  Response response{.status = status, .body = {}, .headers = std::move(headers)};
  wire::JsonWriter json(response.body);
  json.object([&] { json.member("error", message); });
  return response;
}

}  // namespace

Response response_to(const std::exception_ptr& fault) {
  try {
    std::rethrow_exception(fault);
  } catch (const Refusal& refused) {
    return error(refused.status(), refused.what(), refused.headers());
  } catch (const Error& failed) {
    const std::string message = failed.message(advice_for);
    if (failed.kind() == ErrorKind::invalid_input) return error(Status::bad_request, message);
    // A full disk may clear; damage will not.
    return error(failed.kind() == ErrorKind::io ? Status::unavailable : Status::internal, message);
  } catch (const replica::Unavailable& failed) {
    return error(Status::unavailable, failed.what());
  } catch (const std::exception& failed) {
    return error(Status::internal, failed.what());
  }
}

}  // namespace cairn::server
