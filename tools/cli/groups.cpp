#include "tools/cli/groups.hpp"

#include "tools/cli/console.hpp"
#include "tools/wire/escape.hpp"

#include <cairn/options.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

namespace cairn::cli {
namespace {

using enum Parameter::Kind;

constexpr unsigned megabyte_shift = 20;

std::string date_of(Time time) {
  const std::chrono::year_month_day day(
      std::chrono::floor<std::chrono::days>(std::chrono::sys_seconds(std::chrono::seconds(time))));
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()),
                     static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
}

}  // namespace

Parameters store_parameters() {
  return {
      {"STORE", "The store's folder", required},
      {"--json", "Print one JSON object a line, at full precision", flag},
      parameter_of(*options::find(options::open_options(), "threads")),
      {"--cache-mb",
       fmt::format("The memory budget of the cache, in megabytes (default {})",
                   OpenOptions().cache_bytes >> megabyte_shift),
       optional, "N"},
  };
}

OpenOptions open_options(const Arguments& arguments, OpenMode mode) {
  OpenOptions open = options_of(options::open_options(), arguments);
  open.mode = mode;
  arguments.read("--scale", [&](auto text) { open.scale = Scale::parse(text); });
  arguments.read("--cache-mb", [&](auto text) {
    open.cache_bytes = options::parse_count(text) << megabyte_shift;
  });
  return open;
}

Store open_store(const Arguments& arguments, OpenMode mode) {
  Store store = Store::open(arguments.text("STORE"), open_options(arguments, mode));
  return mode == OpenMode::read_only ? store.snapshot() : std::move(store);
}

Style style_of(const Arguments& arguments) {
  return arguments.flag("--json") ? Style::json : Style::table;
}

void print_count(const Arguments& arguments, std::string_view key, std::uint64_t count) {
  Results results(style_of(arguments), {key});
  results.add({count});
  results.flush();
}

Parameter scale_parameter(Parameter::Kind kind) {
  return {"--scale", "The values the store accepts, such as 1:5, 0.5:5:0.5 or unary", kind, "S"};
}

Parameters format_parameters(std::initializer_list<std::string_view> uses) {
  Parameters parameters;
  for (const auto& option : options::file_options()) {
    if (option.applies_to.empty() || std::ranges::count(uses, option.applies_to) > 0) {
      parameters.push_back(parameter_of(option));
    }
  }
  return parameters;
}

FileFormat format_of(const Arguments& arguments) {
  return options_of(options::file_options(), arguments);
}

void note_reading(const FileSummary& file) {
  std::string text = fmt::format("{}: {} rows", file.name, file.rows + file.bad);
  if (file.skipped > 0)
    text += fmt::format(" ({} skipped, as they add 0 or hold a gap)", file.skipped);
  if (file.title_rows > 0) text += fmt::format(", below {} of title", file.title_rows);
  if (file.matrix) text += ", one for each rating in a grid of users by items";
  if (file.header.empty()) text += ", no header";
  for (std::size_t at = 0; at < file.columns.size(); ++at) {
    if (file.columns[at] == Column::skip) continue;
    text += fmt::format(", {} from ", name_of(file.columns[at]));
    text += file.header.empty() ? fmt::format("column {}", at + 1)
                                : fmt::format("\"{}\"", wire::printable(file.header[at]));
  }
  if (file.first_time && file.last_time) {
    text += fmt::format("; times run from {} to {}", date_of(*file.first_time),
                        date_of(*file.last_time));
  }
  note(text);
  note_bad_rows(file);
  if (file.counted_before == 0) return;
  note(
      fmt::format("{}: passed over the first {} rows, which this store has counted before; "
                  "--count-again adds them again",
                  file.name, file.counted_before));
}

void note_bad_rows(const FileSummary& file) {
  if (file.bad == 0) return;
  note(fmt::format("{}: left out {} bad row{}{}", file.name, file.bad, file.bad == 1 ? "" : "s",
                   file.bad > file.faults.size()
                       ? fmt::format("; the first {} follow", file.faults.size())
                       : ""));
  for (const std::string& fault : file.faults) note(fault);
}

Parameters page_parameters() { return parameters_of(options::page_options()); }

std::optional<PageOptions> page_options_of(const Arguments& arguments) {
  if (!arguments.has("-n") && !arguments.has("--after") && !arguments.has("--offset")) return {};
  return options_of(options::page_options(), arguments);
}

void note_next_page(const std::optional<std::string>& next) {
  if (next) note("more follow; for the next page give" + option_typed("--after", *next, false));
}

Parameters rule_parameters() { return parameters_of(options::rule_options()); }

Rule rule_of(const Arguments& arguments) { return options_of(options::rule_options(), arguments); }

std::string flags_of(const Rule& rule) {
  const std::string flags = as_typed(options::rule_options(), rule);
  return flags.empty() ? "(default)" : flags.substr(1);
}

Parameters list_parameters() {
  return join({parameters_of(options::list_options()), rule_parameters()});
}

ListOptions list_options_of(const Arguments& arguments) {
  ListOptions list = options_of(options::list_options(), arguments);
  list.rule = rule_of(arguments);
  return list;
}

}  // namespace cairn::cli
