#include "tools/cli/console.hpp"
#include "tools/cli/groups.hpp"
#include "tools/cli/signals.hpp"
#include "tools/cli/target.hpp"
#include "tools/server/server.hpp"

#include <cairn/options.hpp>

#include <fmt/format.h>
#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <csignal>
#include <cstdlib>

namespace cairn::cli {
namespace {

// Not a flag, since any user of the machine can read a command line.
std::string token_of(const Arguments& arguments) {
  const char* const variable = std::getenv("CAIRN_TOKEN");
  std::string token = variable == nullptr ? "" : variable;
  if (arguments.has("--token-file")) {
    const std::string& file = arguments.text("--token-file");
    const auto lines = read_list('@' + file);
    token = lines.size() == 1 ? boost::trim_copy(lines.front()) : "";
    if (token.empty()) {
      throw Error(ErrorKind::invalid_input, fmt::format("cannot read one token from {}", file));
    }
  }
  if (!std::ranges::all_of(token, [](char byte) { return byte > ' ' && byte <= '~'; })) {
    throw Error(ErrorKind::invalid_input, "the token must be printable ASCII, with no spaces");
  }
  return token;
}

void serve(const Arguments& arguments) {
  const StopSignals signals;
  // A closed terminal or a log rotation sends this, and neither means that the server should stop.
  std::signal(SIGHUP, SIG_IGN);
  const OpenOptions open = open_options(arguments, OpenMode::must_exist);
  server::Options serving{.token = token_of(arguments), .threads = open.threads, .note = note};
  const auto count = [](std::string_view text) { return options::parse_count(text, 1); };
  arguments.read("--listen", [&](auto text) { serving.listen = text; });
  arguments.read("--max-connections", [&](auto text) { serving.max_connections = count(text); });
  arguments.read("--max-body-mb", [&](auto text) { serving.max_body_bytes = count(text) << 20U; });
  arguments.read("--idle-seconds",
                 [&](auto text) { serving.idle = std::chrono::seconds(count(text)); });
  arguments.read("--query-seconds",
                 [&](auto text) { serving.query_time = std::chrono::seconds(count(text)); });
  serving.any_user = arguments.has("--any-user");
  arguments.read("--follow", [&](std::string_view text) {
    if (text.empty()) options::refuse(text, "the URL of a NATS server");
    serving.follow = text;
  });
  arguments.read("--stream", [&](auto text) { serving.stream = text; });
  if (arguments.has("--stream") && serving.follow.empty()) {
    throw UsageError("--stream needs --follow");
  }

  Store store = Store::open(arguments.text("STORE"), open);
  server::serve(store, serving, signals.token());
}

}  // namespace

Command serve_command() {
  using enum Parameter::Kind;
  const server::Options usual;
  const Parameters serving = {
      {"--listen", fmt::format("Where to listen (default {}). Port 0 picks one", usual.listen),
       optional, "ADDRESS:PORT"},
      {"--token-file", "Holds the bearer token that clients must send; or set CAIRN_TOKEN",
       optional, "FILE"},
      {"--any-user", "With no token, answer every user of this machine, and not only your own",
       flag},
      {"--max-connections", fmt::format("Connections at once (default {})", usual.max_connections),
       optional, "N"},
      {"--max-body-mb",
       fmt::format("Megabytes in a request (default {})", usual.max_body_bytes >> 20U), optional,
       "N"},
      {"--idle-seconds",
       fmt::format("How long to wait for a client (default {})", usual.idle.count()), optional,
       "N"},
      {"--query-seconds",
       fmt::format("Cancel a query after this long (default {})", usual.query_time.count()),
       optional, "N"},
      {"--follow", "Be a replica of a stream on these NATS servers, separated by commas", optional,
       "URLS"},
      {"--stream", fmt::format("That stream's name (default {})", usual.stream), optional, "NAME"},
  };
  return {"serve", "Answer HTTP until stopped by a signal", join({store_parameters(), serving}),
          serve};
}

}  // namespace cairn::cli
