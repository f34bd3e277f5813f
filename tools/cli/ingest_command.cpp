#include "tools/cli/console.hpp"
#include "tools/cli/groups.hpp"
#include "tools/cli/signals.hpp"

#include <cairn/options.hpp>

#include <fmt/format.h>

namespace cairn::cli {
namespace {

void ingest_ratings(const Arguments& arguments) {
  const StopSignals signals;
  IngestOptions options{.format = format_of(arguments), .stop = signals.token()};
  arguments.read("--source", [&](std::string_view name) {
    if (name.empty()) options::refuse(name, "a name");
    options.source = name;
  });
  Results results(style_of(arguments), {"durable"});
  options.on_durable = [&](std::uint64_t rows) {
    results.add({rows});
    results.flush();
  };
  OpenOptions open =
      open_options(arguments, options.format.dry_run ? OpenMode::read_only : OpenMode::must_exist);
  if (arguments.flag("--unsynced")) open.durability = Durability::unsynced;

  Store store = Store::open(arguments.text("STORE"), open);
  const IngestSummary summary =
      ingest(store, arguments.has("FILE") ? arguments.text("FILE") : "-", options);
  const bool is_repeat = options.source.empty() && summary.resumed > 0;
  if (!summary.stopped && (options.format.dry_run || is_repeat)) {
    note_reading(summary.file);
  } else {
    note_bad_rows(summary.file);
    if (summary.resumed > 0) note(fmt::format("resumed after row {}", summary.resumed));
  }
  if (summary.completed_row) {
    note(fmt::format("row {} was half written when it was last read; the whole row has replaced it",
                     summary.resumed));
  }
  if (summary.file.held_back) {
    note(
        "the last line has no line end and may be half written, so it was not counted; end it "
        "and rerun");
  }
  if (summary.stopped) {
    note("stopped by a signal before the end of the input");
    throw Interrupted(signals.received());
  }
  if (summary.durable == 0) options.on_durable(0);
}

}  // namespace

std::vector<Command> ingest_commands() {
  using enum Parameter::Kind;
  const Parameters input = {
      {"FILE", "A rating file or a pipe (default: standard input)"},
      {"--source", "Remember how far this input got under a name, so that a rerun resumes",
       optional, "NAME"},
      {"--unsynced",
       "Do not wait for the disk. A crash of the machine can then lose the last second's rows, "
       "though they were reported durable",
       flag}};
  return {{"ingest", "Stream ratings in, printing how many rows are on disk",
           join({store_parameters(), input, format_parameters({"event logs", "loading"})}),
           ingest_ratings}};
}

}  // namespace cairn::cli
