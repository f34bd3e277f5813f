// expire and retention.

#include "tools/cli/console.hpp"
#include "tools/cli/groups.hpp"
#include "tools/cli/output_row.hpp"

#include <cairn/options.hpp>

namespace cairn::cli {
namespace {

void expire(const Arguments& arguments) {
  Time before = 0;
  arguments.read("--before", [&](auto text) { before = parse_time(text); });
  Store store = open_store(arguments, OpenMode::must_exist);
  const std::uint64_t expired = [&] {
    ProgressLine line("expiring");
    return store.expire(before, [&](double done) { line.show(done); });
  }();
  print_count(arguments, "expired", expired);
}

void retention(const Arguments& arguments) {
  arguments.allow_one_of({"--days", "--off"});
  std::optional<std::size_t> days;
  arguments.read("--days", [&](auto text) { days = options::parse_count(text, 1); });
  const bool changes = days || arguments.flag("--off");
  Store store = open_store(arguments, changes ? OpenMode::must_exist : OpenMode::read_only);
  std::uint64_t expired = 0;
  if (changes) {
    ProgressLine line("expiring");
    expired = store.set_retention(days, [&](double done) { line.show(done); });
  }
  OutputRow row(style_of(arguments));
  row.add("days", store.retention());
  if (changes) row.add("expired", expired);
  row.print();
}

}  // namespace

std::vector<Command> time_commands() {
  using enum Parameter::Kind;
  const Parameters before = {
      {"--before", "A date such as 2024-01-31, or epoch seconds", required, "TIME"}};
  const Parameters period = {
      {"--days", "From now on, keep only the ratings of the last N days", optional, "N"},
      {"--off", "Keep ratings for ever again", flag}};
  return {
      {"expire", "Remove older ratings, and the older part of each count",
       join({store_parameters(), before}), expire},
      {"retention", "Show or set how long the store keeps ratings",
       join({store_parameters(), period}), retention},
  };
}

}  // namespace cairn::cli
