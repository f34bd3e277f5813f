#include "tools/cli/groups.hpp"

#include "tools/cli/console.hpp"
#include "tools/cli/target.hpp"
#include "tools/options/parse.hpp"
#include "tools/options/query_options.hpp"
#include "tools/wire/escape.hpp"

#include <fmt/format.h>

namespace cairn::cli {
namespace {

using enum Parameter::Kind;

constexpr unsigned megabyte_shift = 20;

std::string dashed(std::string_view name) {
  return fmt::format("{}{}", name.size() == 1 ? "-" : "--", name);
}

template <class Settings>
Parameters parameters_of(std::span<const options::Option<Settings>> table) {
  Parameters parameters;
  for (const auto& option : table) {
    parameters.push_back({dashed(option.name), std::string(option.help),
                          option.value_name.empty() ? toggle : optional, option.value_name});
  }
  return parameters;
}

template <class Settings>
Settings settings_of(std::span<const options::Option<Settings>> table, const Arguments& arguments) {
  Settings settings;
  for (const auto& option : table) {
    arguments.read(dashed(option.name), [&](auto text) { option.set(settings, text); });
  }
  return settings;
}

std::string parse_separator(std::string_view text) {
  if (text == "tab" || text == "\\t") return "\t";
  if (text == "space") return " ";
  if (text.empty() || text.find_first_of("\"\r\n") != std::string_view::npos) {
    options::refuse(text, "a separator such as , or :: or tab");
  }
  return std::string(text);
}

DateOrder parse_date_order(std::string_view text) {
  if (text == "day-first") return DateOrder::day_first;
  if (text != "month-first") options::refuse(text, "day-first or month-first");
  return DateOrder::month_first;
}

Weights parse_weights(std::string_view text) {
  constexpr std::string_view expected = "events, each once, with weights, as in view=1,buy=5";
  Weights weights;
  for (const std::string& entry : read_list(text)) {
    const std::size_t equals = entry.rfind('=');
    if (equals == std::string::npos) options::refuse(text, expected);
    const auto weight = static_cast<std::uint32_t>(options::parse_count(entry.substr(equals + 1)));
    if (!weights.emplace(entry.substr(0, equals), weight).second) options::refuse(text, expected);
  }
  if (weights.empty()) options::refuse(text, expected);
  return weights;
}

}  // namespace

Parameters store_parameters() {
  return {
      {"STORE", "The store's folder", required},
      {"--json", "Print one JSON object a line, at full precision", flag},
      {"--threads", "Threads for imports, batches and large queries (default: one for each core)",
       optional, "N"},
      {"--cache-mb",
       fmt::format("Megabytes for cached nodes (default {})",
                   OpenOptions().cache_bytes >> megabyte_shift),
       optional, "N"},
  };
}

OpenOptions open_options(const Arguments& arguments, OpenMode mode) {
  OpenOptions open{.mode = mode};
  arguments.read("--scale", [&](auto text) { open.scale = Scale::parse(text); });
  arguments.read("--threads", [&](auto text) { open.threads = options::parse_count(text); });
  arguments.read("--cache-mb", [&](auto text) {
    open.cache_bytes = options::parse_count(text) << megabyte_shift;
  });
  return open;
}

Store open_store(const Arguments& arguments, OpenMode mode) {
  return Store::open(arguments.text("STORE"), open_options(arguments, mode));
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

Parameters format_parameters() {
  return {
      {"--columns", "What each column holds, as in user,item,rating,time; - skips one", optional,
       "LIST"},
      {"--separator", "What lies between columns, such as , or :: or tab or space", optional,
       "TEXT"},
      {"--encoding", "The text's encoding, such as latin1, if it is not UTF-8", optional, "NAME"},
      {"--header", "Whether the first row holds column names", toggle},
      {"--matrix", "The file is a grid: a header of items, then a row for each user", flag},
      {"--missing", "Values that stand for no rating, as in 99 or NA,0", optional, "LIST"},
      {"--dates", "How to read 01/02/2024: day-first or month-first", optional, "ORDER"},
      {"--decimal-comma", "A comma in a rating is a decimal mark, even in 1,234", flag},
      {"--skip-bad", "Leave out rows that cannot be read, and say which", flag},
  };
}

Parameters log_parameters() {
  return {
      {"--add", "Sum an event log into counts: a row adds its rating column, or else 1", flag},
      {"--weights", "What each event adds, as in view=1,buy=5; 0 skips it. Implies --add", optional,
       "LIST"},
  };
}

FileFormat format_of(const Arguments& arguments) {
  FileFormat format;
  arguments.read("--columns", [&](auto text) { format.columns = parse_columns(text); });
  arguments.read("--separator", [&](auto text) { format.separator = parse_separator(text); });
  arguments.read("--header", [&](auto text) { format.header = options::parse_flag(text); });
  arguments.read("--weights", [&](auto text) { format.weights = parse_weights(text); });
  arguments.read("--encoding", [&](auto text) { format.encoding = text; });
  arguments.read("--missing", [&](auto text) { format.missing = read_list(text); });
  arguments.read("--dates", [&](auto text) { format.date_order = parse_date_order(text); });
  format.matrix = arguments.flag("--matrix");
  format.decimal_comma = arguments.flag("--decimal-comma");
  format.skip_bad = arguments.flag("--skip-bad");
  format.add = arguments.flag("--add");
  return format;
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
  note(text);
  note_bad_rows(file);
}

void note_bad_rows(const FileSummary& file) {
  if (file.bad == 0) return;
  note(fmt::format("{}: left out {} bad row{}{}", file.name, file.bad, file.bad == 1 ? "" : "s",
                   file.bad > file.faults.size()
                       ? fmt::format("; the first {} follow", file.faults.size())
                       : ""));
  for (const std::string& fault : file.faults) note(fault);
}

Parameters rule_parameters() { return parameters_of(options::rule_options()); }

Rule rule_of(const Arguments& arguments) { return settings_of(options::rule_options(), arguments); }

std::string flags_of(const Rule& rule) {
  std::string flags;
  for (const auto& option : options::rule_options()) {
    const std::string text = option.text(rule);
    if (text.empty()) continue;
    flags += option.value_name.empty()
                 ? fmt::format(" --{}{}", text == "true" ? "" : "no-", option.name)
                 : fmt::format(" {} {}", dashed(option.name), text);
  }
  return flags.empty() ? "(default)" : flags.substr(1);
}

Parameters list_parameters() {
  const Parameters ids = {
      {"--exclude", "Never list these ids: A,B or @FILE with one id a line", optional, "LIST"},
      {"--only", "List nothing but these ids: A,B or @FILE", optional, "LIST"},
  };
  return join({parameters_of(options::list_options()), ids, rule_parameters()});
}

ListOptions list_options_of(const Arguments& arguments) {
  ListOptions list = settings_of(options::list_options(), arguments);
  arguments.read("--exclude", [&](auto text) { list.exclude = read_list(text); });
  arguments.read("--only", [&](auto text) { list.only = read_list(text); });
  list.rule = rule_of(arguments);
  return list;
}

}  // namespace cairn::cli
