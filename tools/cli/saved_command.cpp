// saved: list options that are kept under a name.

#include "tools/cli/console.hpp"
#include "tools/cli/groups.hpp"
#include "tools/cli/output_row.hpp"
#include "tools/wire/escape.hpp"

#include <fmt/format.h>

namespace cairn::cli {
namespace {

void show(const Arguments& arguments) {
  const auto lists = open_store(arguments, OpenMode::read_only).saved_lists();
  if (arguments.has("NAME") && !lists.contains(arguments.text("NAME"))) {
    throw Error(ErrorKind::invalid_input,
                fmt::format("no list is saved under the name \"{}\"", arguments.text("NAME")));
  }
  Results results(style_of(arguments), {"name", "options"});
  for (const auto& [name, list] : lists) {
    if (arguments.has("NAME") && name != arguments.text("NAME")) continue;
    results.add({name, JsonText{wire::as_json(list)}});
  }
  results.flush();
}

void saved(const Arguments& arguments) {
  const ListOptions list = options_of(options::list_options(), arguments);
  const bool has_options = std::ranges::any_of(
      options::list_options(), [&](const auto& option) { return option.get(list).has_value(); });
  const bool deletes = arguments.flag("--delete");
  if (!has_options && !deletes) return show(arguments);
  if (has_options && deletes) throw UsageError("--delete takes no options to save");
  const std::string& name = arguments.text("NAME");
  Store store = open_store(arguments, OpenMode::must_exist);
  if (deletes) {
    if (store.write(Batch().delete_list(name)) > 0) return;
    return note(fmt::format("no list was saved under the name \"{}\"", wire::printable(name)));
  }
  store.write(Batch().save_list(name, list));
  for (const std::string& text : store.notes(list)) note(text);
}

}  // namespace

std::vector<Command> saved_commands() {
  Parameters list = parameters_of(options::list_options());
  std::erase_if(list, [](const Parameter& one) {
    return one.name == "-n" || one.name == "--offset" || one.name == "--saved";
  });
  const Parameters own = {{"NAME", "What lists will give as --saved"},
                          {"--delete", "Remove it", Parameter::Kind::flag}};
  return {{"saved", "Save filters and boosts under a name or, with none, print what is saved",
           join({store_parameters(), own, list}), saved}};
}

}  // namespace cairn::cli
