#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

// Requests and responses, apart from Beast, which is slow to compile.

namespace cairn::server {

enum class Status : unsigned {
  ok = 200,
  accepted = 202,
  bad_request = 400,
  unauthorized = 401,
  forbidden = 403,
  not_found = 404,
  method_not_allowed = 405,
  timeout = 408,
  conflict = 409,
  too_large = 413,
  wrong_media_type = 415,
  headers_too_large = 431,
  abandoned = 499,  ///< As nginx logs a client that left.
  internal = 500,
  not_implemented = 501,
  unavailable = 503,
};

/// A header that was not sent is empty.
struct Request {
  std::string_view method, path_and_query;
  std::string_view host, origin, fetch_site, user_agent, authorization;
  std::string_view content_type, content_encoding, idempotency_key;
  bool has_body = false;
  std::string_view body = {};
};

struct Response {
  Status status = Status::ok;
  std::string body;
  std::string_view content_type = "application/json";
  std::string headers = {};  ///< Further lines, each with its line end.
};

/// May be called from any thread, once.
using Reply = std::function<void(Response)>;
/// Starts work that ends elsewhere, such as a commit.
using Later = std::function<void(Reply)>;
using Outcome = std::variant<Response, Later>;

class Refusal : public std::runtime_error {
 public:
  Refusal(Status status, const std::string& message, std::string headers = {})
      : std::runtime_error(message), status_(status), headers_(std::move(headers)) {}

  [[nodiscard]] Status status() const { return status_; }
  [[nodiscard]] const std::string& headers() const { return headers_; }

 private:
  Status status_;
  std::string headers_;
};

/// The JSON error for any exception.
Response response_to(const std::exception_ptr& fault);
inline Response refusal(Status status, const std::string& message) {
  return response_to(std::make_exception_ptr(Refusal(status, message)));
}

}  // namespace cairn::server
