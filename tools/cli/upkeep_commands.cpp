// verify, repair, backup, restore, compact and rescale.

#include "tools/cli/console.hpp"
#include "tools/cli/groups.hpp"
#include "tools/cli/output_row.hpp"
#include "tools/wire/escape.hpp"

#include <fmt/format.h>

namespace cairn::cli {
namespace {

void print_lines(std::string_view label, const std::vector<std::string>& lines) {
  for (const std::string& line : lines)
    print(fmt::format("{}: {}\n", label, wire::printable(line)));
}

void verify_store(const Arguments& arguments) {
  const Style style = style_of(arguments);
  const std::string& folder = arguments.text("STORE");
  const Verification result = verify(folder);

  OutputRow(style).add_fields(result).print();
  if (result.sound()) return;
  if (style == Style::table) print_lines("fault", result.faults);
  throw Error(ErrorKind::damaged, folder + " is damaged",
              {{"if you have no backup to restore", {}, Remedy::Operation::repair}});
}

void repair_store(const Arguments& arguments) {
  const Style style = style_of(arguments);
  const RepairReport report =
      repair(arguments.text("STORE"), open_options(arguments, OpenMode::must_exist).scale);

  OutputRow(style).add_fields(report).print();
  if (style == Style::table) {
    for (const auto& [user, ratings] : report.lost) {
      print(fmt::format("lost {} ratings of: {}\n", ratings, wire::printable(user)));
    }
    print_lines("rebuilt without times or values between levels", report.rebuilt_users);
    print_lines("id lost, now named", report.placeholders);
    print_lines("note", report.notes);
  }
  if (!report.complete()) note("the store is sound again, but not everything could be saved");
}

void backup_store(const Arguments& arguments) {
  print_count(arguments, "ratings", backup(arguments.text("STORE"), arguments.text("DEST")));
}

void restore_store(const Arguments& arguments) {
  print_count(arguments, "ratings", restore(arguments.text("SRC"), arguments.text("STORE")));
}

void compact(const Arguments& arguments) { open_store(arguments, OpenMode::must_exist).compact(); }

void rescale(const Arguments& arguments) {
  arguments.read("SCALE", Scale::parse);
  open_store(arguments, OpenMode::must_exist).rescale(Scale::parse(arguments.text("SCALE")));
}

}  // namespace

std::vector<Command> upkeep_commands() {
  using enum Parameter::Kind;
  const Parameters store = store_parameters();
  const Parameters lost_scale = {
      {"--scale", "The store's scale, needed only if its own record of it is lost", optional, "S"}};
  const Parameters destination = {{"DEST", "A folder that is absent or empty", required}};
  const Parameters source = {{"SRC", "The backup's folder", required}};
  const Parameters scale = {{"SCALE", "The new scale, such as 0.5:5:0.5", required}};
  return {
      {"verify", "Check checksums, and that the net agrees with the ratings", store, verify_store},
      {"repair", "Rebuild a damaged store and report what was lost", join({store, lost_scale}),
       repair_store},
      {"backup", "Copy one committed state, also beside a writer", join({store, destination}),
       backup_store},
      {"restore", "Check a backup and make a new store of it", join({source, store}),
       restore_store},
      {"compact", "Rewrite the files without what was removed or forgotten", store, compact},
      {"rescale", "Move to a scale that holds every value as given", join({store, scale}), rescale},
  };
}

}  // namespace cairn::cli
