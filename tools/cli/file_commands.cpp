// import and export.

#include "tools/cli/answers.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/groups.hpp"
#include "tools/cli/target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>

namespace cairn::cli {
namespace {

ImportSummary import_with_progress(const Arguments& arguments) {
  const auto& names = arguments.texts("FILE");
  const std::vector<std::filesystem::path> files(names.begin(), names.end());
  ProgressLine progress("importing:");
  FileFormat format = format_of(arguments);
  format.on_progress = [&](std::uint64_t rows, std::optional<double> share) {
    if (share >= 1) return progress.say(fmt::format("storing {} rows", rows));
    progress.say(fmt::format("read {} rows{}", rows,
                             share ? fmt::format(", {}%", static_cast<int>(100 * *share)) : ""));
  };
  return import_files(arguments.text("STORE"), files,
                      open_options(arguments, OpenMode::create_if_missing), format);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void note_understanding(const ImportSummary& summary, const Arguments& arguments) {
  for (const FileSummary& file : summary.files) note_reading(file);
  note(fmt::format(
      "{} and {}; {} {}", counted(summary.users, "user"), counted(summary.items, "item"),
      summary.scale_inferred ? "inferred the scale" : "the scale is", summary.scale.to_string()));
  // Nothing in a file with no header tells users from items, and a few sets put the items first.
  const FileSummary& file = summary.files.front();
  if (file.header.empty() && file.columns.size() >= 2 && file.columns[0] == Column::user &&
      !arguments.has("--columns") && summary.users < summary.items) {
    std::string swapped = "item,user";
    for (const Column column : std::span(file.columns).subspan(2))
      swapped += fmt::format(",{}", name_of(column));
    note(
        fmt::format("the first column was taken for users; to swap users and items, import into a "
                    "new store with --columns {}",
                    swapped));
  }
  if (summary.load.outdated > 0 &&
      std::ranges::none_of(summary.files,
                           [](const FileSummary& read) { return read.first_time.has_value(); }) &&
      !format_of(arguments).adds()) {
    note(
        "a row with no time leaves a stored rating that has one; ingest the file to replace those");
  }
}

void import_ratings(const Arguments& arguments) {
  const Style style = style_of(arguments);
  const ImportSummary summary = import_with_progress(arguments);
  note_understanding(summary, arguments);

  std::uint64_t rows = 0;
  std::vector<Time> times;
  for (const FileSummary& file : summary.files) {
    rows += file.rows + file.bad;
    if (file.first_time && file.last_time)
      times.insert(times.end(), {*file.first_time, *file.last_time});
  }
  const LoadSummary& load = summary.load;
  const std::uint64_t skipped = rows - std::min(rows, load.rows);
  const bool is_dry = arguments.flag("--dry-run");
  if (is_dry) note("nothing was written");
  const auto stored = [&](std::uint64_t count) { return is_dry ? Cell() : Cell(count); };
  const std::string scale = summary.scale.to_string();
  if (style == Style::table) {
    Results results(style, {"rows", "added", "replaced", "outdated", "skipped", "scale"});
    results.add(
        {rows, stored(load.added), stored(load.replaced), stored(load.outdated), skipped, scale});
    return results.flush();
  }
  Results results(style, {"rows", "added", "replaced", "outdated", "skipped", "scale", "users",
                          "items", "first_time", "last_time"});
  results.add({rows, stored(load.added), stored(load.replaced), stored(load.outdated), skipped,
               scale, summary.users, summary.items,
               times.empty() ? Cell() : Cell(std::ranges::min(times)),
               times.empty() ? Cell() : Cell(std::ranges::max(times))});
  results.flush();
}

/// The ratings of --user or --item, or nothing if all are wanted.
std::optional<std::vector<Rating>> chosen_ratings(const Arguments& arguments, const Store& store) {
  const bool by_user = arguments.has("--user");
  const std::optional<PageOptions> paging = page_options_of(arguments);
  if (!by_user && !arguments.has("--item")) {
    if (paging) throw UsageError("-n, --after and --offset need --user or --item");
    return {};
  }
  const std::string& id = arguments.text(by_user ? "--user" : "--item");
  if (!(by_user ? store.has_user(id) : store.has_item(id))) {
    note_unknown(by_user ? "user" : "item", id, "there is nothing to export");
  }
  if (!paging) return by_user ? store.ratings_by(id) : store.ratings_of(id);
  auto page = by_user ? store.ratings_by_page(id, *paging) : store.ratings_of_page(id, *paging);
  note_next_page(page.next);
  return std::move(page.entries);
}

void export_json(const Store& store, const std::optional<std::vector<Rating>>& chosen) {
  Results results(Style::json, {"user", "item", "rating", "timestamp", "label"});
  const Scale scale = store.scale();
  const auto add = [&](std::string_view /*user*/, const std::vector<Rating>& ratings) {
    for (const auto& [user, item, value, time] : ratings) {
      results.add({user, item, value, time ? Cell(*time) : Cell(), label_cell(scale, value)});
    }
  };
  if (chosen) {
    add({}, *chosen);
  } else {
    store.all_ratings(add);
  }
  results.flush();
}

void export_ratings(const Arguments& arguments) {
  arguments.allow_one_of({"--user", "--item"});
  const Store store = open_store(arguments, OpenMode::read_only);
  const auto chosen = chosen_ratings(arguments, store);
  if (style_of(arguments) == Style::json) {
    export_json(store, chosen);
  } else if (chosen) {
    print_stream([&](std::ostream& out) { export_csv(*chosen, store.scale(), out); });
  } else {
    print_stream([&](std::ostream& out) { export_csv(store, out); });
  }
}

}  // namespace

std::vector<Command> file_commands() {
  using enum Parameter::Kind;
  const Parameters sources = {{"FILE", "Rating files; - is standard input", repeated},
                              scale_parameter(optional)};
  const Parameters choice = {{"--user", "Only this user's ratings", optional, "ID"},
                             {"--item", "Only this item's ratings", optional, "ID"}};
  return {
      {"import", "Load rating files, creating the store if there is none",
       join({store_parameters(), sources, format_parameters({"event logs", "loading"})}),
       import_ratings},
      {"export", "Print ratings as CSV", join({store_parameters(), choice, page_parameters()}),
       export_ratings},
  };
}

}  // namespace cairn::cli
